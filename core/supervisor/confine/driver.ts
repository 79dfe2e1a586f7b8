import { mkdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { hostCommandLine } from '../../machine/host/own-name.ts';
import { hostEnvironment } from '../../machine/host/start/environment.ts';
import { hostProgram } from '../../machine/host/start/program.ts';
import type { HostCommand } from '../../machine/host/start/socket.ts';
import { ignoring } from '../../support/errors/convert.ts';
import { attempt } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { HostSettings } from '../../support/generated/types.ts';
import { groupSettings, limited, limitsFailure } from '../cgroups/limited.ts';
import { checkLimits, requireParent } from '../cgroups/parent.ts';
import { requireNoPathToOthers } from '../copies/aliases.ts';
import { copierOf } from '../copies/copier.ts';
import { clearCopies, clearLayers } from '../copies/leftovers.ts';
import { snapshotStore } from '../copies/snapshot-store.ts';
import { mountFailure, requireLayers } from '../layers/availability.ts';
import { isLayered, layeredJail } from '../layers/namespace.ts';
import { networkEnvironment } from '../network/environment.ts';
import { GatewayFiles } from '../network/files.ts';
import { anticipateTrust } from '../network/trust.ts';
import { type DirectoryDriver, type DirectoryKind, directoryDriver, storeOf } from '../store/driver.ts';
import { baseEnvironment } from '../store/environment.ts';
import { clearLeftovers } from '../store/leftovers.ts';
import { jailSign } from '../store/record.ts';
import { logsOf, type StoredSandbox } from '../store/store.ts';
import { cannotStart, requireBubblewrap, unavailable } from './availability.ts';
import { jailVariables } from './environment.ts';
import { keeperArguments, wallCheck } from './guard.ts';
import { jailCommand, jailedLogs, jailedNetwork, jailedProgram, jailedScratch } from './jail.ts';
import { jailedGateway, withNetwork } from './network.ts';
import type { JailOptions } from './options.ts';
import { planJail } from './policy.ts';
import { redirection } from './redirect.ts';
import { unconfinedLauncher } from './unconfined.ts';
import { planWalls, requireSameWalls, writablePaths } from './walls.ts';

async function jailedHost(sandbox: StoredSandbox, scratch: string, options: JailOptions): Promise<HostCommand> {
  const { root, token, record } = sandbox;
  const { limits } = record;
  const parent = limits && requireParent(options.cgroup ?? record.cgroup, limits, writablePaths(sandbox));
  const inside = { scratch: jailedScratch, logs: jailedLogs, useStamp: jailedLogs, gateway: jailedGateway };
  const settings: HostSettings = {
    root,
    token,
    idleStopMs: record.idleStopMs,
    group: limits && groupSettings(limits),
    ...inside,
  };
  for (const folder of [logsOf(sandbox), join(sandbox.directory, jailSign)])
    await mkdir(folder, { mode: 0o700 }).catch(ignoring('EEXIST', 'ENOENT'));
  const bubblewrap = requireBubblewrap(writablePaths(sandbox));
  const redirecting = redirection(bubblewrap, writablePaths(sandbox));
  const { policy, prelude, marks } = await planJail(sandbox, await hostProgram(), scratch, options.extraCertificates);
  const network = await redirecting;
  const jail = [...prelude, ...jailCommand(bubblewrap, policy, Array.isArray(network) ? network : [])];
  const host = hostCommandLine(jailedProgram, JSON.stringify(settings));
  const args = [...(await keeperArguments(sandbox, marks)), ...jail, host.program, ...host.args];
  anticipateTrust(new GatewayFiles(token));
  const command = { program: '/bin/sh', args, env: hostEnvironment(sandbox) };
  const mounted = isLayered(sandbox) ? layeredJail(bubblewrap, sandbox, command) : command;
  return limits && parent ? limited(mounted, token, limits, parent) : mounted;
}

const wrongWalls = (output: string): SandboxError =>
  new SandboxError('Unavailable', `The jail cannot start: ${output}. Check \`readable\`, \`writable\` and \`hidden\`.`);

export function jailKind(options: JailOptions): DirectoryKind {
  const kind: DirectoryKind = {
    name: options.name,
    async walls(root, store) {
      requireBubblewrap([]);
      const { localRegistryPaths } = await import('../../gateway/registries/index.ts');
      return planWalls(options, root, store, await localRegistryPaths());
    },
    async wantsLayers(root, store) {
      if (options.storage !== 'layered') return false;
      if (root !== undefined) {
        const message = `\`storage: 'layered'\` is for sandboxes with files of their own, but \`root\` wraps ${root}, which is never copied. Leave out one of the two.`;
        throw new SandboxError('InvalidInput', message, { details: { field: 'storage' } });
      }
      await requireLayers(store);
      return true;
    },
    admitLimits(limits) {
      requireParent(options.cgroup, limits, []);
      return options.cgroup && resolve(options.cgroup);
    },
    baseEnv(sandbox) {
      requireSameWalls(sandbox, options);
      return {
        ...baseEnvironment(sandbox, options.passed, jailVariables(sandbox)),
        ...networkEnvironment(jailedNetwork),
      };
    },
    command: (sandbox, scratch) => jailedHost(sandbox, scratch, options),
    wallCheck,
    withNetwork: (sandbox, ...opened) =>
      withNetwork(sandbox, ...opened, options.extraCertificates).map((connection) => {
        const limits = sandbox.record.limits !== undefined || checkLimits(options.cgroup) === undefined;
        return { ...connection, capabilities: { ...connection.capabilities, limits } };
      }),
    startFailure(output) {
      if (/^bwrap: (execvp|Can't (find source|mkdir|create file))/.test(output)) return wrongWalls(output);
      return limitsFailure(output) ?? mountFailure(output) ?? unavailable(cannotStart(output));
    },
    unconfined: (sandbox) => unconfinedLauncher(sandbox, options.passed),
    checkEscalation: requireNoPathToOthers,
    // A wrapped directory is the user's own, and is never copied.
    copier: (sandbox) => (sandbox.record.root === undefined ? copierOf(sandbox, kind) : undefined),
  };
  return kind;
}

export function jailDriver(options: JailOptions): DirectoryDriver {
  const [kind, store] = [jailKind(options), storeOf(options)];
  return {
    ...directoryDriver(kind, options),
    hasGateway: true,
    snapshots: snapshotStore(kind, options),
    clearLeftovers: (ageMs, signal) =>
      attempt(
        async () => [
          ...(await clearCopies({ store, launcher: kind }, ageMs, signal)),
          ...(await clearLeftovers(store, ageMs)),
          ...(await clearLayers(store)),
        ],
        `prune ${store}`,
      ),
  };
}

import { attempt } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { CoderOptions } from '../../support/generated/types.ts';
import type { Driver } from '../../support/seam/driver.ts';
import { remoteDriver } from '../link/driver.ts';
import { claimsOn, readClaims } from '../owned/claims.ts';
import { ownedDriver } from '../owned/driver.ts';
import type { Fleet, Signal, Unit } from '../owned/seam.ts';
import { Cli } from './cli.ts';
import { dialAgent } from './dial.ts';
import { nameFor, refOf, type WorkspaceName } from './names.ts';
import { findWorkspace, obtain } from './obtain.ts';
import { pick, type Row, search } from './status.ts';
import { CoderWorkspace } from './workspace.ts';

function coderFleet(options: CoderOptions, pruning: boolean): Fleet {
  const { workspace: named, create, ownsLifecycle, ensureStarted, waitMode, ports, ...others } = options;
  // What is left is for the sandboxes. The CLI's login and variables are not among it.
  const { coderBinary, url, token, env, readyTimeoutMs = 300_000, defaultWorkingDirectory: root, ...rest } = others;
  if (named === undefined && create === undefined)
    throw new SandboxError('InvalidInput', '`coder` needs `workspace`, `create` or both.');
  const cli = new Cli({ coderBinary, url, token, env });
  const [derived, fixed] = [named === undefined, typeof named === 'string'];

  const driverAt = (address: (signal: Signal) => Promise<string>): Driver =>
    remoteDriver(
      {
        name: 'coder',
        dial: async (signal) => dialAgent(cli, await address(signal), { waitMode, readyTimeoutMs }, signal),
      },
      { ...rest, root },
    );

  function wake(workspace: CoderWorkspace, signal: Signal, owned = false, created = false): Promise<string> {
    const mayStart = !pruning && (ensureStarted ?? (owned || create !== undefined));
    const script = created ? 'succeeded' : create ? 'ended' : 'anything';
    return workspace.wake({ mayStart, script, timeoutMs: readyTimeoutMs, signal });
  }

  function unitOf(id: string, workspace: CoderWorkspace, owned = false, created = false): Unit {
    let address = workspace.ref;
    // A link that dropped goes back to the same agent, even if that was last seen disconnected.
    const inside = driverAt(async () => (address = workspace.address ?? address));
    return {
      ...{ id, owned, created, label: `The Coder workspace "${workspace.ref}"` },
      claims: claimsOn('coder', workspace.ref, workspace.id),
      state: () => workspace.state,
      refresh: (signal) => workspace.refresh(signal),
      inside: async () => inside,
      start: (signal) => wake(workspace, signal, owned, created),
      stop: () => workspace.stop(),
      destroy: () => workspace.delete(),
    };
  }

  const shared = driverAt(async (signal) =>
    wake((await obtain(cli, nameFor(options, ''), undefined, signal)).workspace, signal, ownsLifecycle),
  );
  return {
    name: 'coder',
    ports,
    capabilities: shared.capabilities,
    hasGateway: shared.hasGateway,
    ...(fixed && shared.snapshots && { snapshots: shared.snapshots }),
    forPruning: () => coderFleet(options, true),

    obtain: async (id, signal) => {
      const { workspace, created } = await obtain(cli, nameFor(options, id), create, signal);
      // Without `create`, `ownsLifecycle: true` hands a workspace over. With it, one that was merely found stays.
      const owned = create ? ownsLifecycle !== false && (created || derived) : ownsLifecycle === true;
      return unitOf(id, workspace, owned, created);
    },

    find: async (id, signal) => {
      const name = nameFor(options, id);
      const workspace = await findWorkspace(cli, name, signal);
      if (workspace === undefined)
        throw new SandboxError(
          'NotFound',
          `There is no sandbox "${id}": no Coder workspace is named "${refOf(name)}".`,
        );
      const claim = await claimsOn('coder', workspace.ref, workspace.id).read(id);
      const owned = ownsLifecycle !== false && (claim?.owned ?? derived) && (!pruning || claim?.created === true);
      return unitOf(id, workspace, owned);
    },

    list: async (signal) => {
      const names = new Map<string, WorkspaceName>();
      for (const { id, workspace } of fixed ? [] : await readClaims('coder')) {
        // A function may have no valid name for another provider's id.
        const name = (await attempt(() => nameFor(options, id))).unwrapOr(undefined);
        if (name && refOf(name).toLowerCase() === workspace.toLowerCase()) names.set(workspace.toLowerCase(), name);
      }
      const wanted = fixed ? [nameFor(options, '')] : [...names.values()];
      const rows = new Map<string, Row[]>();
      for (const owner of new Set([create?.owner ?? 'me', ...wanted.map((name) => name.owner)]))
        rows.set(owner, await search(cli, `owner:${owner}`, signal));
      return wanted.flatMap((name) => {
        const row = pick(rows.get(name.owner) ?? [], name);
        return row ? unitOf('', new CoderWorkspace(cli, name, row)) : [];
      });
    },
  };
}

export const coderDriver = (options: CoderOptions): Driver => ownedDriver(coderFleet(options, false));

import { errAsync, okAsync } from 'neverthrow';
import { destroyed } from '../../support/errors/endings.ts';
import { attempt, type Fallible, unwrap } from '../../support/errors/result.ts';
import { checkAborted, SandboxError } from '../../support/errors/sandbox-error.ts';
import type { CoderClaim, CoderOptions } from '../../support/generated/types.ts';
import type { Driver, Placement, Settings } from '../../support/seam/driver.ts';
import { remoteDriver } from '../link/driver.ts';
import type { Dial } from '../link/remote.ts';
import { readClaim, writeClaim } from './claims.ts';
import { Cli } from './cli.ts';
import { dialAgent } from './dial.ts';
import { listSandboxes } from './list.ts';
import { nameFor, refOf } from './names.ts';
import { cleanUpWorkspace, findWorkspace, obtain } from './obtain.ts';
import { Tenancy, type Terms } from './tenancy.ts';
import type { CoderWorkspace } from './workspace.ts';

type Signal = AbortSignal | undefined;

/** Puts a workspace's life around the driver that keeps sandboxes on any remote machine. */
export function coderDriver(options: CoderOptions, { pruning = false } = {}): Driver {
  const { create, ownsLifecycle, waitMode, readyTimeoutMs = 300_000 } = options;
  if (options.workspace === undefined && create === undefined)
    throw new SandboxError('InvalidInput', '`coder` needs `workspace`, `create` or both.');
  const cli = new Cli(options);
  const derived = options.workspace === undefined;

  function driverInside(workspace: CoderWorkspace): Driver {
    const { directory, defaultWorkingDirectory: root, reconnectGraceMs, loginShell } = options;
    let address = workspace.ref;
    const dial: Dial = (signal) => {
      // A link that dropped goes back to the same agent, even if that was last seen disconnected.
      address = workspace.address ?? address;
      return dialAgent(cli, address, { waitMode, readyTimeoutMs }, signal);
    };
    return remoteDriver({ name: 'coder', dial }, { directory, root, reconnectGraceMs, loginShell });
  }

  function termsFor(id: string, workspace: CoderWorkspace, owned: boolean, created = false): Terms {
    const mayStart = !pruning && (options.ensureStarted ?? (owned || create !== undefined));
    const script = created ? 'succeeded' : create ? 'ended' : 'anything';
    const wake: Terms['wake'] = (signal) => workspace.wake({ mayStart, script, timeoutMs: readyTimeoutMs, signal });
    return { id, workspace, inside: driverInside(workspace), wake, birth: 'any' };
  }

  async function createSandbox(id: string, settings: Settings, signal: Signal): Promise<Placement> {
    const { workspace, created } = await obtain(cli, nameFor(options, id), create, signal);
    // Without `create`, `ownsLifecycle: true` hands a workspace over. With it, one that was merely found stays.
    const owned = create ? ownsLifecycle !== false && (created || derived) : ownsLifecycle === true;
    const terms = termsFor(id, workspace, owned, created);
    const ports = settings.ports.length > 0 ? settings.ports : [...new Set(options.ports)];
    const claim = { format: 1, id, workspace: workspace.ref, workspaceId: workspace.id, owned, created } as const;
    const began = new Date().toISOString();
    const tenancy = (): Tenancy => new Tenancy({ ...terms, birth: [began, placement?.settings.createdAt] });
    let placement: Placement | undefined;
    try {
      // Without it, nothing could remove the workspace of a caller who is killed from here on.
      if (created) await writeClaim({ ...claim, createdAt: began });
      checkAborted(signal);
      await terms.wake(signal);
      placement = await unwrap(terms.inside.create(id, { ...settings, ports }, signal));
      await writeClaim({ ...claim, createdAt: placement.settings.createdAt ?? began });
      return tenancy().around(placement, owned, created);
    } catch (error) {
      // Another create of the same id has won, and lives there.
      const lostRace = SandboxError.isInstance(error) && error.code === 'AlreadyExists';
      const destroy = async (): Promise<void> => placement && unwrap(placement.destroy());
      if (!lostRace && (created || placement))
        await cleanUpWorkspace(workspace.ref, () => tenancy().end('destroy', created, destroy));
      throw error;
    }
  }

  async function locate(
    id: string,
    signal: Signal,
  ): Promise<Terms & { owned: boolean; claim: CoderClaim | undefined }> {
    const name = nameFor(options, id);
    const workspace = await findWorkspace(cli, name, signal);
    if (workspace === undefined)
      throw new SandboxError('NotFound', `There is no sandbox "${id}": no Coder workspace is named "${refOf(name)}".`);
    const claim = await readClaim(workspace.id, id);
    const owned = ownsLifecycle !== false && (claim?.owned ?? derived) && (!pruning || claim?.created === true);
    return { ...termsFor(id, workspace, owned), owned, claim };
  }

  return {
    capabilities: {},
    forPruning: () => coderDriver(options, { pruning: true }),
    create: (id, settings, signal) => attempt(() => createSandbox(id, settings, signal)),
    list: (signal) => attempt(() => listSandboxes(cli, options, driverInside, signal)),

    find: (id, signal) =>
      attempt(async () => {
        const terms = await locate(id, signal);
        await terms.wake(signal);
        const placement = await unwrap(terms.inside.find(id, signal));
        const birth = [placement.settings.createdAt, terms.claim?.createdAt];
        return new Tenancy({ ...terms, birth }).around(placement, terms.owned);
      }),

    inspect: (id, signal) =>
      attempt(async () => {
        const { workspace, inside } = await locate(id, signal);
        if (workspace.address !== undefined && inside.inspect) return unwrap(inside.inspect(id, signal));
        throw new SandboxError(
          'Unavailable',
          `The Coder workspace "${workspace.ref}" is not running, and pruning starts none.`,
        );
      }),

    findToEnd: (id, signal) =>
      attempt(async () => {
        const terms = await locate(id, signal);
        let known: Placement | undefined;
        // Once a removal is committed, the sandbox cannot be found again.
        const inside = (): Fallible<Placement> =>
          known
            ? okAsync(known)
            : terms.inside.find(id, signal).andTee((found) => {
                known = found;
              });
        const end = async (how: 'stop' | 'destroy'): Promise<void> => {
          if (how === 'stop' && terms.workspace.stopped) return;
          // With no claim, the proof that the workspace is this sandbox's is the record inside it.
          if (terms.owned && !terms.claim) await terms.wake(signal).then(() => unwrap(inside()));
          await new Tenancy(terms).end(how, terms.owned, async () => {
            const found = await inside();
            if (found.isOk()) return unwrap(found.value[how]());
            // A restart may have wiped the sandbox, and its claim must still go.
            if (found.error.code !== 'NotFound' || !terms.claim) throw found.error;
          });
        };
        const save: Placement['save'] = (change) => inside().andThen((found) => found.save(change));
        const claimRemoval: Placement['claimRemoval'] = () =>
          inside().andThen((found) => found.claimRemoval?.() ?? errAsync(destroyed(id)));
        return {
          ...(terms.workspace.address !== undefined && { save, claimRemoval }),
          stop: () => attempt(() => end('stop')),
          destroy: () => attempt(() => end('destroy')),
        };
      }),
  };
}

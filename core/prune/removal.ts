import { attempt, type Fallible, unwrap } from '../errors/result.ts';
import { SandboxError } from '../errors/sandbox-error.ts';
import type { Sandbox } from '../generated/types.ts';
import type { Placement } from '../sandbox/driver.ts';
import { sandboxHandle } from '../sandbox/sandbox.ts';
import { placements } from './keep.ts';

type Check = (quiet: Sandbox) => Fallible<unknown>;

const resumed = (id: string): SandboxError =>
  new SandboxError('NotEmpty', `Sandbox "${id}" is kept, since it was resumed during its removal.`, {
    details: { refused: 'resumed' },
  });

/** The handle does not count as a use, so it cancels no claim. */
async function look({ provider, capabilities }: Sandbox, placement: Placement, check: Check): Promise<void> {
  const connection = await unwrap(placement.connect({}, undefined));
  const quiet = sandboxHandle({ provider, capabilities, placement, connection });
  await unwrap(check(quiet)).finally(() => quiet[Symbol.asyncDispose]());
}

/**
 * Destroys a sandbox only in the state that `check` has passed. Its processes and other handles are ended first, so
 * a caller that may refuse takes a first look before this. It fails with `NotEmpty` if someone resumes it meanwhile.
 */
export const destroyChecked = (sandbox: Sandbox, check: Check): Fallible<void> =>
  attempt(async () => {
    const placement = placements.get(sandbox.capabilities);
    const claim = placement?.claimRemoval && (await unwrap(placement.claimRemoval()));
    if (!placement || !claim) return unwrap(check(sandbox).andThen(() => sandbox.destroy()));
    try {
      await unwrap(claim.endProcesses());
      await look(sandbox, placement, check);
      if (!(await unwrap(claim.commit()))) throw resumed(sandbox.id);
    } catch (error) {
      await claim.release();
      throw error;
    }
    await unwrap(sandbox.destroy());
  });

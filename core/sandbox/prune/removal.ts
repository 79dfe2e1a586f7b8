import { attempt, type Fallible, unwrap } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { Sandbox } from '../../support/generated/types.ts';
import type { Placement } from '../../support/seam/driver.ts';
import { internalsOf } from '../../workspace/internals.ts';
import { sandboxHandle } from '../sandbox.ts';

type Check<T> = (quiet: Sandbox) => Fallible<T>;

const resumed = (id: string): SandboxError =>
  new SandboxError('NotEmpty', `Sandbox "${id}" is kept, since it was resumed during its removal.`, {
    details: { refused: 'resumed' },
  });

/** The handle does not count as a use, so it cancels no claim. */
async function look<T>({ provider, capabilities }: Sandbox, placement: Placement, check: Check<T>): Promise<T> {
  const connection = await unwrap(placement.connect({}, undefined, true));
  const quiet = sandboxHandle({ provider, capabilities, placement, connection });
  return unwrap(check(quiet)).finally(() => quiet[Symbol.asyncDispose]());
}

/**
 * Destroys a sandbox only in the state that `check` has seen, unless that fails or finds a reason to `spare` it. Its
 * processes and other handles are ended first, so a caller that may refuse takes a first look before this. It fails
 * with `NotEmpty` if someone resumes the sandbox meanwhile.
 */
export const destroyChecked = <T>(sandbox: Sandbox, check: Check<T>, spare?: (found: T) => boolean): Fallible<T> =>
  attempt(async () => {
    const { placement } = internalsOf(sandbox);
    const claim = placement?.claimRemoval && (await unwrap(placement.claimRemoval()));
    try {
      if (claim) await unwrap(claim.endProcesses());
      const found = await (placement && claim ? look(sandbox, placement, check) : unwrap(check(sandbox)));
      if (spare?.(found)) return found;
      if (claim && !(await unwrap(claim.commit()))) throw resumed(sandbox.id);
      await unwrap(sandbox.destroy());
      return found;
    } finally {
      await claim?.release();
    }
  });

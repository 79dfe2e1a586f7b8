import { posix } from 'node:path';
import { errAsync, okAsync } from 'neverthrow';
import type { Fallible } from '../errors/result.ts';
import { SandboxError } from '../errors/sandbox-error.ts';
import { guardCheckout } from '../generated/guards.ts';
import type { Checkout } from '../generated/types.ts';
import { guard } from '../validation/guard.ts';
import { changedFiles, takePatch } from './changes.ts';
import { sessionName, type Worktree } from './layout.ts';
import { writeLocalFile } from './local-file.ts';
import { publish } from './publish/index.ts';
import { close } from './scripts/checkout.ts';
import type { Origin } from './sources/origin.ts';
import { runStep } from './step.ts';

type State = 'open' | 'suspended' | 'closed';

/** What stands behind each handle, for the parts of Sandbay that need more than users do. */
export const worktreeOf: WeakMap<Checkout, Worktree> = new WeakMap();

/** Builds the checkout that users hold. */
export function checkoutHandle(worktree: Worktree, origin?: Origin): Checkout {
  const { sandbox, sessionId, directory, base } = worktree;
  let state: State = 'open';
  const refuse = (): Fallible<never> =>
    errAsync(new SandboxError('Closed', `Session ${JSON.stringify(sessionId)} is ${state}. Open it again to go on.`));

  const checkout = guardCheckout(guard, {
    sessionId,
    directory,
    branch: `session/${sessionName(sessionId)}`,
    base,
    exec: (input) =>
      state === 'open' ? sandbox.exec({ ...input, cwd: posix.resolve(directory, input.cwd ?? '.') }) : refuse(),
    writeLocalFile: (input) => (state === 'open' ? writeLocalFile(worktree, input) : refuse()),
    changes: (input) => (state === 'closed' ? refuse() : takePatch(worktree, (patch) => okAsync(patch), input?.signal)),
    changedFiles: (input) => (state === 'closed' ? refuse() : changedFiles(worktree, input?.signal)),
    publish: (input) => (state === 'closed' ? refuse() : publish(origin, worktree, input)),
    suspend: () => {
      if (state === 'closed') return refuse();
      state = 'suspended';
      return okAsync();
    },
    close: (input) =>
      state === 'closed'
        ? okAsync()
        : runStep(worktree, { name: 'close', script: close, signal: input?.signal }).map(() => {
            state = 'closed';
          }),
  });
  worktreeOf.set(checkout, worktree);
  return checkout;
}

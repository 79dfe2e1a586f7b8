import { ok, safeTry } from 'neverthrow';
import type { Fallible } from '../errors/result.ts';
import type { Sandbox } from '../generated/types.ts';
import { isUnread } from './changes.ts';
import { listWorktrees } from './find.ts';

/** Whether any checkout has changes other than those last read. With no checkout, no command runs. */
export const hasUnreadChanges = (sandbox: Sandbox): Fallible<boolean> =>
  safeTry(async function* () {
    for (const worktree of yield* listWorktrees(sandbox)) {
      if (yield* isUnread(worktree)) return ok(true);
    }
    return ok(false);
  });

// The changes of a project that is a plain repository, and no session's checkout.
import { attempt, type Fallible, unwrap } from '../../support/errors/result.ts';
import type { Sandbox } from '../../support/generated/types.ts';
import script from './project-patch.sh.ts';
import { runGit } from './run.ts';

/** Sandboxes keep it, so it must never change. */
export const startRef = 'refs/sandbay/start';

/** Notes where a new clone starts. An empty one has no commit to note. */
export const noteStart = (sandbox: Sandbox, cwd: string): Fallible<unknown> =>
  runGit(sandbox, {
    action: 'note where the project starts',
    argv: ['sh', '-c', '! git rev-parse -q --verify HEAD || git update-ref "$1" HEAD', 'sandbay', startRef],
    cwd,
  });

export const projectPatch = (sandbox: Sandbox, cwd: string, signal: AbortSignal | undefined): Fallible<Uint8Array> =>
  attempt(async () => {
    const scratch = await unwrap(sandbox.makeTemporary({ signal }));
    try {
      const argv = ['sh', '-c', script, 'sandbay', startRef, scratch];
      await unwrap(runGit(sandbox, { action: 'take the patch', argv, cwd, signal }));
      return await unwrap(sandbox.readFile({ path: `${scratch}/patch`, signal }));
    } finally {
      await sandbox.remove({ path: scratch, recursive: true });
    }
  });

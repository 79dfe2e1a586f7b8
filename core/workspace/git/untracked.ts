import { posix } from 'node:path';
import { ok, safeTry } from 'neverthrow';
import type { Fallible } from '../../support/errors/result.ts';
import type { Content, Sandbox } from '../../support/generated/types.ts';
import exclude from './exclude.sh.ts';
import { runGit } from './run.ts';

interface UntrackedFile {
  readonly path: string;
  readonly content: Content;
  /** A line for git's exclude file, which matches this file and its like. */
  readonly pattern: string;
}

/** Writes a file that stays out of `git status`, commits and patches, if it is in a repository. */
export const writeUntracked = (sandbox: Sandbox, { content, pattern, ...file }: UntrackedFile): Fallible<void> =>
  safeTry(async function* () {
    const path = posix.resolve(sandbox.root, file.path);
    const argv = ['sh', '-c', exclude, 'sandbay', posix.dirname(path), pattern];
    yield* runGit(sandbox, { action: `keep ${path} out of git`, argv });
    const { listCheckouts } = await import('../find.ts');
    const checkout = (yield* listCheckouts(sandbox)).find(({ directory }) => path.startsWith(`${directory}/`));
    yield* checkout ? checkout.writeLocalFile({ path, content }) : sandbox.writeFile({ path, content });
    return ok(undefined);
  });

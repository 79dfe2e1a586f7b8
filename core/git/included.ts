import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { SandboxError } from '../errors/sandbox-error.ts';

type Run = (args: readonly string[], input?: string) => Promise<string>;

const terminated = (lines: readonly string[]): string => lines.map((line) => `${line}\0`).join('');

/** A file stands for itself. A folder or a glob stands for the untracked files that it covers. */
export async function expandIncluded(run: Run, folder: string, include: readonly string[]): Promise<string[]> {
  const isFile = async (path: string) => (await stat(join(folder, path)).catch(() => undefined))?.isFile();
  const files = new Set<string>();
  for (const entry of include) {
    const listed = (await isFile(entry)) ? entry : await run(['ls-files', '-z', '--others', '--', `:(glob)${entry}`]);
    let found = false;
    for (const path of listed.split('\0')) {
      if (!(await isFile(path))) continue;
      files.add(path);
      found = true;
    }
    if (found) continue;
    const message = `\`include\` names ${JSON.stringify(entry)}, but ${folder} has no such file. Check it, or take it out.`;
    throw new SandboxError('NotFound', message, { details: { path: entry } });
  }
  return [...files];
}

/** Runs `add` such that git never reads the files. The index then has them as `head` does. */
export async function withholding(
  run: Run,
  files: readonly string[],
  head: string | undefined,
  add: () => Promise<unknown>,
): Promise<unknown> {
  if (files.length === 0) return add();
  // An excluding pathspec would do, but `git add` refuses one that names an ignored file.
  const empty = await run(['hash-object', '--stdin']);
  await run(['update-index', '-z', '--index-info'], terminated(files.map((path) => `100644 ${empty}\t${path}`)));
  await run(['update-index', '--assume-unchanged', '-z', '--stdin'], terminated(files));
  await add();
  await run(['update-index', '--force-remove', '-z', '--stdin'], terminated(files));
  const reset = ['--literal-pathspecs', 'reset', '-q', '--pathspec-from-file=-', '--pathspec-file-nul'];
  return head && run([...reset, head], terminated(files));
}

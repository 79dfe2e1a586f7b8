import { lstat, readdir, stat } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { SandboxError } from '../../support/errors/sandbox-error.ts';

type Run = (args: readonly string[], input?: string) => Promise<string>;

export const terminated = (lines: readonly string[]): string => lines.map((line) => `${line}\0`).join('');

async function filesBelow(folder: string, directory: string): Promise<string[]> {
  const entries = await readdir(join(folder, directory), { withFileTypes: true });
  const found = entries.map((entry) => {
    const path = posix.join(directory, entry.name);
    if (entry.name === '.git') return [];
    if (entry.isDirectory()) return filesBelow(folder, path);
    return entry.isFile() || entry.isSymbolicLink() ? [path] : [];
  });
  return (await Promise.all(found)).flat();
}

async function covered(run: Run, folder: string, entry: string): Promise<string[]> {
  if ((await stat(join(folder, entry)).catch(() => undefined))?.isFile()) return [entry];
  const magic = (await lstat(join(folder, entry)).catch(() => undefined)) ? 'literal' : 'glob';
  const listed = (await run(['ls-files', '-z', '--others', '--', `:(${magic})${entry}`])).split('\0').slice(0, -1);
  // git lists a repository inside this one as "path/", and does not look into it.
  const nested = await Promise.all(listed.filter((path) => path.endsWith('/')).map((path) => filesBelow(folder, path)));
  return [...listed.filter((path) => !path.endsWith('/')), ...nested.flat()];
}

/** A file stands for itself. A folder or a glob stands for the untracked files and links that it covers. */
export async function expandIncluded(run: Run, folder: string, include: readonly string[]): Promise<string[]> {
  const files = new Set<string>();
  for (const entry of include) {
    const paths = await covered(run, folder, entry);
    if (paths.length === 0) {
      const message = `\`include\` names ${JSON.stringify(entry)}, but ${folder} has no such file. Check it, or take it out.`;
      throw new SandboxError('NotFound', message, { details: { path: entry } });
    }
    for (const path of paths) files.add(path);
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
  const included = new Set(files);
  const listed = async (...args: string[]): Promise<string[]> => (await run(args)).split('\0');
  const seen = await listed('ls-files', '-z', '--cached', '--others', '--exclude-standard');
  const exposed = terminated(seen.filter((path) => included.has(path)));
  if (exposed) {
    // An excluding pathspec would do, but `git add` refuses one that names an ignored file.
    const empty = await run(['hash-object', '--stdin']);
    await run(['update-index', '-z', '--index-info'], exposed.replaceAll(/[^\0]+/g, `100644 ${empty}\t$&`));
    await run(['update-index', '--assume-unchanged', '-z', '--stdin'], exposed);
  }
  await add();
  await run(['update-index', '--force-remove', '-z', '--stdin'], exposed);
  const entries = head ? await listed('ls-tree', '-r', '-z', head) : [];
  const committed = entries.filter((entry) => included.has(entry.slice(entry.indexOf('\t') + 1)));
  return run(['update-index', '-z', '--index-info'], terminated(committed));
}

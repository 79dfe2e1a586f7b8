import { existsSync } from 'node:fs';
import { cp, mkdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { makeScratch } from '../../support/caller/scratch.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { borrowing, git, gitFailure, type Repository } from '../sources/git.ts';
import { gitVersionIn, isAtLeast } from '../sources/git-version.ts';
import type { Revision } from '../sources/origin.ts';
import { fetchedObjects } from '../sources/partial.ts';
import { resolveRevision } from '../sources/revision.ts';
import { expandIncluded, withholding } from './included.ts';

/** A folder's files as they are now, less the ignored ones. Dispose of it once its bundle is sent. */
export interface WorkingTree extends AsyncDisposable {
  /** A commit of the files, on top of `head`. */
  readonly revision: Revision;
  /** Where Git LFS put the content of files that are not committed. */
  readonly lfsStorage: string;
  /** Absent unless the folder is the top of a repository that has a commit. */
  readonly head: string | undefined;
  /** Absent when there is no history, or HEAD is detached. */
  readonly branch: string | undefined;
  /** Submodules and other repositories inside, whose files the commit does not hold. */
  readonly nested: readonly string[];
  /** The files that `include` names. The commit has them as `head` does, or not at all. */
  readonly included: readonly string[];
}

// Each of these would otherwise write to the repository, run its hooks, or refuse a file as it is.
const settings = ['core.splitIndex=false', 'core.fsmonitor=false', 'core.hooksPath=/dev/null', 'core.safecrlf=false'];
const identity = ['user.name=Sandbay', 'user.email=snapshot@sandbay.invalid'];

export async function run(repository: Repository, args: readonly string[], input?: string): Promise<string> {
  const options = [...settings, ...identity].flatMap((setting) => ['-c', setting]);
  const result = await git(repository, [...options, ...args], input);
  if (result.exitCode !== 0) throw gitFailure(repository, result);
  return result.stdout;
}

const ask = async (repository: Repository, ...args: string[]): Promise<string | undefined> => {
  const result = await git(repository, args);
  return result.exitCode === 0 ? result.stdout : undefined;
};

/** The folder's path within its repository. A folder that the repository ignores is not part of it. */
export async function prefixOf(folder: Repository): Promise<string | undefined> {
  const result = await git(folder, ['rev-parse', '--show-prefix']);
  if (/not a git repository \(or any/.test(result.stderr)) return undefined;
  if (result.exitCode !== 0) throw gitFailure(folder, result);
  const ignored = result.stdout !== '' && (await ask(folder, 'check-ignore', '--quiet', '.')) !== undefined;
  return ignored ? undefined : result.stdout;
}

/** The repository, with new objects and the index diverted to `scratch`. */
export async function overlay(folder: Repository, scratch: string): Promise<Repository> {
  const locate = (name: string) => run(folder, ['rev-parse', '--path-format=absolute', '--git-path', name]);
  const [objects, index] = await Promise.all([locate('objects'), locate('index')]);
  const env = {
    GIT_INDEX_FILE: join(scratch, 'index'),
    GIT_OBJECT_DIRECTORY: join(scratch, 'objects'),
  };
  await mkdir(env.GIT_OBJECT_DIRECTORY);
  // By the index's time git knows the files that it must read to be sure.
  if (existsSync(index)) await cp(index, env.GIT_INDEX_FILE, { preserveTimestamps: true });
  return borrowing({ ...folder, env }, [objects, ...[fetchedObjects(objects)].filter(existsSync)]);
}

async function standIn(folder: Repository, scratch: string): Promise<Repository> {
  await run(folder, ['init', '--quiet', '--bare', '--template=', scratch]);
  return { ...folder, env: { GIT_DIR: scratch, GIT_WORK_TREE: folder.path } };
}

/** Brings the scratch index up to date, and gives the paths of nested repositories. */
async function stage(
  repository: Repository,
  scratch: string,
  included: string[],
  head: string | undefined,
): Promise<string[]> {
  const [listed, version] = await Promise.all([
    run(repository, ['ls-files', '-v', '-z']),
    run(repository, ['version']),
  ]);
  const entries = listed.split('\0');
  // The release that brought this flag is also the first to refuse, without it, files outside a sparse checkout.
  const sparse = isAtLeast(gitVersionIn(version), '2.34') ? ['--sparse'] : [];
  // Files that git was told not to look at. Those that a sparse checkout left out stay as committed.
  const hidden = entries
    .filter((entry) => /^[a-zS]/.test(entry))
    .filter((entry) => entry[0] === 'h' || existsSync(join(repository.path, entry.slice(2))))
    .map((entry) => `${entry.slice(2)}\0`);
  for (const flag of hidden.length > 0 ? ['--no-assume-unchanged', '--no-skip-worktree'] : []) {
    await run(repository, ['update-index', flag, '-z', '--stdin'], hidden.join(''));
  }
  await withholding(
    (args, input) => run(repository, args, input),
    included,
    head,
    () => run(repository, ['-c', `lfs.storage=${join(scratch, 'lfs')}`, 'add', '--all', ...sparse, '.']),
  );
  return (await run(repository, ['ls-files', '--stage', '-z']))
    .split('\0')
    .filter((entry) => entry.startsWith('160000 '))
    .map((entry) => entry.slice(entry.indexOf('\t') + 1))
    .filter((path) => existsSync(join(repository.path, path, '.git')));
}

async function take(
  folder: Repository,
  scratch: string,
  include: readonly string[],
): Promise<Omit<WorkingTree, keyof AsyncDisposable>> {
  const prefix = await prefixOf(folder);
  const repository = await (prefix === undefined ? standIn : overlay)(folder, scratch);
  const head = prefix === '' ? await ask(folder, 'rev-parse', '--quiet', '--verify', 'HEAD') : undefined;
  const branch = head && (await ask(folder, 'branch', '--show-current'));
  const included = await expandIncluded((args) => run(repository, args), folder.path, include);
  const nested = await stage(repository, scratch, included, head);
  const tree = await run(repository, ['write-tree', ...(prefix ? [`--prefix=${prefix}`] : [])]);
  const parent = head ? ['-p', head] : [];
  const isClean = head && tree === (await run(repository, ['rev-parse', `${head}^{tree}`]));
  const commit = isClean
    ? head
    : await run(repository, ['commit-tree', '--no-gpg-sign', '-m', 'Working tree', ...parent, tree]);
  return {
    revision: await resolveRevision(repository, commit),
    head,
    branch: branch || undefined,
    nested,
    included,
    lfsStorage: join(scratch, 'lfs'),
  };
}

/** Takes a snapshot of a folder on the caller's side. All that git writes goes to a temporary directory. */
export async function snapshotWorkingTree(folder: Repository, include: readonly string[] = []): Promise<WorkingTree> {
  const { path } = folder;
  if (!(await stat(path).catch(() => undefined))?.isDirectory()) {
    throw new SandboxError('NotFound', `There is no folder at ${path}. Check the path.`, { details: { path } });
  }
  const { path: scratch, remove: dispose } = await makeScratch('snapshot');
  try {
    return { ...(await take(folder, scratch, include)), [Symbol.asyncDispose]: dispose };
  } catch (error) {
    await dispose();
    throw error;
  }
}

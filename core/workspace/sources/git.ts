import { delimiter } from 'node:path';
import { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { callerVariables } from '../../support/caller/variables.ts';
import { checkAborted, SandboxError } from '../../support/errors/sandbox-error.ts';
import { type Started, startGit, textOf } from './git-process.ts';
import { showsOldGit, tooOld } from './git-version.ts';

/** A repository on the caller's side, for the length of one call. */
export interface Repository {
  readonly path: string;
  readonly signal: AbortSignal | undefined;
  /** Further variables for git. */
  readonly env?: Readonly<Record<string, string>>;
}

export interface GitResult {
  readonly exitCode?: number | undefined;
  readonly stdout: string;
  readonly stderr: string;
  readonly code?: string | undefined;
}

/** Runs git in one repository, on either side. */
export type RunGit = (args: readonly string[], input?: string | Uint8Array) => Promise<GitResult>;

/** Settings of git, by their names as it prints them. */
export type Config = ReadonlyMap<string, string>;

export const lines = (text: string): string[] => text.split('\n').filter(Boolean);

// A caller that a git hook started has variables, such as GIT_DIR, that point at another repository.
const inherited =
  /^(?!GIT_)|^GIT_(CONFIG_|EXEC_PATH$|CEILING_DIRECTORIES$|SSH|SSL_|PROXY_|ASKPASS$|ALLOW_PROTOCOL$|(AUTHOR|COMMITTER)_(NAME|EMAIL)$)/;

const environmentOf = ({ env }: Repository): Record<string, string> => ({
  ...callerVariables((name) => inherited.test(name)),
  LC_ALL: 'C',
  GIT_NO_REPLACE_OBJECTS: '1',
  // A partial clone would fetch what it lacks, and that is a write.
  GIT_NO_LAZY_FETCH: '1',
  ...env,
});

const start = (repository: Repository, args: readonly string[]): Started =>
  startGit(['-C', repository.path, ...args], environmentOf(repository), repository.signal);

export function gitFailure({ path, signal }: Repository, { code, stderr }: Omit<GitResult, 'stdout'>): SandboxError {
  checkAborted(signal);
  const reason = code === 'ENOENT' ? 'git is not on PATH. Install it.' : stderr.trim() || 'git was ended.';
  return new SandboxError('WorkspaceFailed', `Cannot read the repository at ${path}: ${reason}`, {
    details: { step: 'fetch', path, stderr },
  });
}

export async function git(
  repository: Repository,
  args: readonly string[],
  input: string | Uint8Array = '',
): Promise<GitResult> {
  const { stdin, stdout, ended } = start(repository, args);
  stdin.end(input);
  const [printed, ending] = await Promise.all([textOf(stdout), ended]);
  if (showsOldGit(args, printed))
    throw gitFailure(repository, { stderr: tooOld((await git(repository, ['--version'])).stdout, 'on this machine') });
  return { ...ending, stdout: printed };
}

/** For a git that talks to a server. It can wait for long, so it is also ended when the caller exits. */
export async function gitOnline(
  repository: Repository,
  args: readonly string[],
  input: string | Uint8Array = '',
): Promise<GitResult> {
  const { execa } = await import('execa');
  const { path, signal } = repository;
  const options = { input, reject: false, extendEnv: false, env: environmentOf(repository) } as const;
  return execa('git', ['-C', path, ...args], { ...options, ...(signal && { cancelSignal: signal }) });
}

export const gitIn =
  (repository: Repository): RunGit =>
  (args, input) =>
    git(repository, args, input);

export const commonDirectory = async (repository: Repository): Promise<string> =>
  (await git(repository, ['rev-parse', '--path-format=absolute', '--git-common-dir'])).stdout;

/** The repository, able to read the objects in these directories too. */
export function borrowing(repository: Repository, directories: readonly string[]): Repository {
  if (directories.length === 0) return repository;
  const quoted = directories.map((objects) => `"${objects.replace(/["\\]/g, '\\$&')}"`);
  const all = [repository.env?.GIT_ALTERNATE_OBJECT_DIRECTORIES ?? [], quoted].flat();
  return { ...repository, env: { ...repository.env, GIT_ALTERNATE_OBJECT_DIRECTORIES: all.join(delimiter) } };
}

const settingsOfUse =
  '^((user|author)[.](name|email)|core[.]bare|init[.]defaultbranch|lfs[.]storage|extensions[.]partialclone|remote[.].*[.]promisor)$';

/** Asks for the settings that Sandbay has a use for, and no others: some hold credentials. */
export const readConfig: readonly string[] = ['config', '-z', '--get-regexp', settingsOfUse];

export const parseConfig = ({ stdout }: GitResult): Config =>
  new Map([...stdout.matchAll(/([^\0\n]+)\n?([^\0]*)\0/g)].map(([, name = '', value = '']) => [name, value]));

/** What git prints, as fast as it is read. A failure of git is thrown at the end. */
export async function* gitOutput(
  repository: Repository,
  args: readonly string[],
  input: string | AsyncIterable<Uint8Array>,
): AsyncGenerator<Uint8Array> {
  const { stdin, stdout, ended, kill } = start(repository, args);
  const source = Readable.from(input, { objectMode: false });
  // An end of its input would pass for the whole of it.
  source.on('error', kill).pipe(stdin);
  try {
    yield* stdout;
    const ending = await ended;
    checkAborted(repository.signal);
    if (source.errored) throw source.errored;
    if (ending.exitCode !== 0) throw gitFailure(repository, ending);
    // git stops at a pack's last byte, which may be before the input has told its end.
    await finished(source.unpipe().resume());
  } finally {
    source.destroy();
    kill();
  }
}

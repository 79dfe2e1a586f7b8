import { delimiter } from 'node:path';
import { Readable } from 'node:stream';
import { execa } from 'execa';
import { callerVariables } from '../../support/caller/variables.ts';
import { checkAborted, SandboxError } from '../../support/errors/sandbox-error.ts';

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

const optionsFor = ({ signal, env }: Repository, input: string | Uint8Array | Readable) =>
  ({
    input,
    reject: false,
    extendEnv: false,
    env: {
      ...callerVariables((name) => inherited.test(name)),
      LC_ALL: 'C',
      GIT_NO_REPLACE_OBJECTS: '1',
      // A partial clone would fetch what it lacks, and that is a write.
      GIT_NO_LAZY_FETCH: '1',
      ...env,
    },
    ...(signal && { cancelSignal: signal }),
  }) as const;

export function gitFailure({ path, signal }: Repository, { code, stderr }: Omit<GitResult, 'stdout'>): SandboxError {
  checkAborted(signal);
  const reason = code === 'ENOENT' ? 'git is not on PATH. Install it.' : stderr.trim() || 'git was ended.';
  return new SandboxError('WorkspaceFailed', `Cannot read the repository at ${path}: ${reason}`, {
    details: { step: 'fetch', path, stderr },
  });
}

export const git = (
  repository: Repository,
  args: readonly string[],
  input: string | Uint8Array = '',
): Promise<GitResult> => execa('git', ['-C', repository.path, ...args], optionsFor(repository, input));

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
  const child = execa('git', ['-C', repository.path, ...args], {
    ...optionsFor(repository, typeof input === 'string' ? input : Readable.from(input, { objectMode: false })),
    buffer: { stdout: false },
  });
  try {
    yield* child.stdout;
    const result = await child;
    if (result.failed) throw gitFailure(repository, result);
  } finally {
    child.kill();
  }
}

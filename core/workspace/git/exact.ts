import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { git, gitOutput, type Repository } from '../sources/git.ts';

// An earlier `apply` may have brought hooks, and no setting may let a name through that stands for `.git`.
const settings = [
  'core.hooksPath=/dev/null',
  'core.fsmonitor=false',
  'core.protectHFS=true',
  'core.protectNTFS=true',
  'core.ignoreCase=false',
  'core.splitIndex=false',
  'core.sparseCheckout=false',
  'apply.ignoreWhitespace=no',
].flatMap((setting) => ['-c', setting]);

type Input = string | AsyncIterable<Uint8Array>;

/** The caller's git, for what an agent made. Text has a character for each byte, since a name need not be UTF-8. */
export interface ExactGit {
  stream(repository: Repository, args: string[], input?: Input): AsyncGenerator<Uint8Array>;
  /** What git prints, without the last line feed. */
  run(repository: Repository, args: string[], input?: Input): Promise<string>;
}

export function exactGit(failure: (stderr: string) => SandboxError): ExactGit {
  async function* stream(repository: Repository, args: string[], input: Input = ''): AsyncGenerator<Uint8Array> {
    const bytes = typeof input === 'string' ? Readable.from([Buffer.from(input, 'latin1')]) : input;
    try {
      yield* gitOutput(repository, [...settings, ...args], bytes);
    } catch (error) {
      const stderr = error instanceof SandboxError && error.details.stderr;
      throw stderr ? failure(String(stderr).trim()) : error;
    }
  }
  return { stream, run: async (...call) => (await buffer(stream(...call))).toString('latin1').replace(/\n$/, '') };
}

/** For a question that git answers with its exit code. */
export async function ask(repository: Repository, ...args: string[]): Promise<string | undefined> {
  const { exitCode, stdout } = await git(repository, [...settings, ...args]);
  return exitCode === 0 ? stdout : undefined;
}

export const holds = async (repository: Repository, later: string, earlier: string): Promise<boolean> =>
  (await ask(repository, 'merge-base', '--is-ancestor', earlier, later)) !== undefined;

export const hasCommit = async (repository: Repository, id: string): Promise<boolean> =>
  (await ask(repository, 'cat-file', '-e', `${id}^{commit}`)) !== undefined;

export const isBranchName = async (repository: Repository, name: string): Promise<boolean> =>
  !/^(-|refs\/|HEAD$|@$)/.test(name) && (await ask(repository, 'check-ref-format', `refs/heads/${name}`)) !== undefined;

import { Readable } from 'node:stream';
import { errAsync, okAsync } from 'neverthrow';
import type { Fallible } from '../support/errors/result.ts';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import type { Provider } from '../support/generated/types.ts';
import { leftOut } from '../workspace/step.ts';
import { diff, type Wanted } from './diff.ts';

export interface FileStat {
  readonly path: string;
  /** Only text has lines to count. A file that is too large is in no patch. */
  readonly kind: 'text' | 'binary' | 'too large';
  readonly insertions: number;
  readonly deletions: number;
}

/** A patch names the files that it leaves out at its start. */
const headBytes = 65_536;

async function statOf(patch: AsyncIterable<Uint8Array>): Promise<FileStat[]> {
  let head = Buffer.alloc(0);
  async function* watched(): AsyncGenerator<Uint8Array> {
    for await (const chunk of patch) {
      if (head.length < headBytes) head = Buffer.concat([head, chunk]);
      yield chunk;
    }
  }
  const { execa } = await import('execa');
  // In a repository's subfolder, git would pass over the files outside it.
  const env = { PATH: process.env.PATH, LC_ALL: 'C' };
  const options = { input: Readable.from(watched()), cwd: '/', env, extendEnv: false, reject: false };
  const { failed, stdout, stderr, shortMessage } = await execa('git', ['apply', '--numstat', '-z'], options);
  if (failed && !/No valid patches|unrecognized input/.test(stderr)) {
    throw new SandboxError('Failed', `Cannot count the changes: ${stderr || shortMessage}`);
  }
  const large = head
    .toString()
    .split('\n')
    .filter((line) => line.startsWith(leftOut))
    .map(
      (line): FileStat => ({ path: line.slice(leftOut.length + 1), kind: 'too large', insertions: 0, deletions: 0 }),
    );
  const held = [...stdout.matchAll(/(\d+|-)\t(\d+|-)\t([^\0]+)\0/g)].map(
    ([, added, removed, path = '']): FileStat => ({
      path,
      kind: added === '-' ? 'binary' : 'text',
      insertions: Number(added) || 0,
      deletions: Number(removed) || 0,
    }),
  );
  return [...held, ...large];
}

/** How much each file of a patch changes. The patch stays unread, since figures are no copy of the work. */
export function diffStat(provider: Provider, wanted: Wanted): Fallible<FileStat[]> {
  let files: FileStat[] | undefined;
  return diff(provider, wanted, async (patch) => {
    files = await statOf(patch);
    // A sink that fails leaves its patch unread.
    throw new SandboxError('Aborted', 'The patch was only counted.');
  })
    .map(() => files ?? [])
    .orElse((error) => (files ? okAsync(files) : errAsync(error)));
}

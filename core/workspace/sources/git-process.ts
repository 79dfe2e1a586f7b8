// A run starts git dozens of times, and execa takes as long to prepare each start as git takes to answer.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { Readable, Writable } from 'node:stream';
import { errnoOf, messageOf } from '../../support/errors/convert.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';

interface Ending {
  /** Absent if git did not start, or a signal ended it. */
  readonly exitCode?: number | undefined;
  readonly stderr: string;
  /** Why it did not start. */
  readonly code?: string | undefined;
}

export interface Started {
  readonly stdin: Writable;
  readonly stdout: Readable;
  /** Never rejects. */
  readonly ended: Promise<Ending>;
  kill(): void;
}

const forceAfterMs = 5000;
const mostBytes = 100_000_000;

/** Without the last line's end. */
export async function textOf(stream: Readable): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  stream.on('data', (chunk: Buffer) => {
    chunks.push(chunk);
    size += chunk.length;
    if (size > mostBytes) stream.destroy(new SandboxError('LimitExceeded', `git printed over ${mostBytes / 1e6} MB.`));
  });
  await once(stream, 'close');
  return new TextDecoder().decode(Buffer.concat(chunks)).replace(/\r?\n$/, '');
}

const notStarted = (code: Promise<string | undefined> | string | undefined): Started => ({
  stdin: new Writable({ write: (_chunk, _encoding, done) => done() }),
  stdout: Readable.from([]),
  ended: Promise.resolve(code).then((known) => ({ code: known, stderr: '' })),
  kill: () => {},
});

export function startGit(args: readonly string[], env: Record<string, string>, signal?: AbortSignal): Started {
  let child: ChildProcess;
  try {
    child = spawn('git', args, { env, windowsHide: true });
  } catch (error) {
    // Such as E2BIG. A NUL in an argument is the caller's fault.
    if (error instanceof TypeError) throw error;
    return notStarted(errnoOf(error));
  }
  const failed = new Promise<string | undefined>((resolve) => child.on('error', (error) => resolve(errnoOf(error))));
  const { stdin, stdout, stderr } = child;
  if (child.pid === undefined || !stdin || !stdout || !stderr) return notStarted(failed);

  function kill(): void {
    if (child.kill()) setTimeout(() => child.kill('SIGKILL'), forceAfterMs).unref();
  }
  if (signal?.aborted) kill();
  signal?.addEventListener('abort', kill);
  // git need not read all of its input.
  stdin.on('error', () => {});
  const exited = new Promise<number | null>((resolve) => child.once('exit', resolve));
  const ended = Promise.all([exited, textOf(stderr).catch(messageOf)]).then(([exitCode, said]) => {
    signal?.removeEventListener('abort', kill);
    return { exitCode: exitCode ?? undefined, stderr: said };
  });
  return { stdin, stdout, ended, kill };
}

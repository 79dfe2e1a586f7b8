import type { ChildProcessWithoutNullStreams as Child } from 'node:child_process';
import { once } from 'node:events';
import { type Duplex, PassThrough, type Readable, type Writable } from 'node:stream';
import { holdChild } from '../../support/caller/hold-child.ts';
import { errnoOf, messageOf } from '../../support/errors/convert.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { joinStreams } from '../../support/streams/join.ts';

/** One run of whatever gives a shell on the machine. */
export interface Run {
  readonly stdin: Writable;
  readonly stdout: Readable;
  readonly stderr: Readable;
  readonly exit: Promise<number>;
  /** Resolves once nothing is left of it. */
  readonly over: Promise<unknown>;
  kill(): unknown;
  /** Whether it keeps the caller's process alive. */
  hold(held: boolean): void;
}

/** How long a command that was let go of has to pass its last input on. */
const farewellMs = 2000;

/** `remedy` completes "Install it, or …". */
export async function childRun(child: Child, remedy: string): Promise<Run> {
  const program = child.spawnfile;
  if (child.pid === undefined) {
    const [cause] = await once(child, 'error');
    const missing = errnoOf(cause) === 'ENOENT';
    const reason = missing ? `there is no such program. Install it, or ${remedy}` : messageOf(cause);
    throw new SandboxError(missing ? 'NotFound' : 'Failed', `Cannot run ${program}: ${reason}.`, { cause });
  }
  const exit = once(child, 'exit').then(
    ([code, signal]) =>
      code ?? Promise.reject(new SandboxError('ConnectionLost', `${program} was ended by ${signal}.`)),
  );
  exit.catch(() => {});
  return {
    stdin: child.stdin,
    stdout: child.stdout,
    // Node throws away what is unread of a child's output when it exits, unless that is piped.
    stderr: child.stderr.pipe(new PassThrough()),
    exit,
    over: new Promise((resolve) => child.once('close', resolve)),
    kill: () => child.kill('SIGKILL'),
    hold: (held) => holdChild(child, held),
  };
}

export const stdioOf = ({ stdin, stdout, kill }: Run): Duplex =>
  joinStreams(stdout, stdin, () => {
    stdin.end();
    stdout.resume();
    setTimeout(kill, farewellMs).unref();
  });

/** Ends a run whose link is dead. A program that it has started may keep its pipes open, but not the caller alive. */
export function cutOff({ stdin, stdout, kill, hold }: Run): void {
  stdin.on('error', () => {}).end();
  stdout.resume();
  kill();
  setTimeout(hold, farewellMs, false).unref();
}

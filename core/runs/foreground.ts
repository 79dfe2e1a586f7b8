import type { Writable } from 'node:stream';
import { presumedTimeout } from '../machine/punctual.ts';
import { attempt, type Fallible, unwrap } from '../support/errors/result.ts';
import { checkAborted, SandboxError } from '../support/errors/sandbox-error.ts';
import type { Exit, Sandbox, SpawnInput } from '../support/generated/types.ts';
import { forEachChunk } from '../support/streams/content.ts';
import { writeChunk } from '../support/streams/node.ts';

export interface Foreground extends Pick<SpawnInput, 'argv' | 'cwd' | 'env' | 'stdin' | 'timeoutMs'> {
  readonly stdout: Writable;
  readonly stderr: Writable;
  /** Its reason is the name of the signal to end the command with. */
  readonly interrupt: AbortSignal;
  /** End its background jobs when it ends. Otherwise those that hold its output open are waited for. */
  readonly endJobs?: boolean;
}

export interface Ended {
  readonly exit: Exit;
  readonly started: boolean;
  /** The sandbox did not answer at the time limit, so the command may still run. */
  readonly hung?: boolean;
}

/** A shell's codes for a program that is missing, and for one that cannot be run. */
export const notStartedCodes: Partial<Record<SandboxError['code'], number>> = { NotFound: 127, PermissionDenied: 126 };

const isSilence = (error: unknown): boolean => SandboxError.isInstance(error) && error.code === 'Unavailable';

/** Runs a command as a shell would: output as it comes, signals passed on, and an exit code if it cannot start. */
export const runInForeground = (sandbox: Sandbox, options: Foreground): Fallible<Ended> =>
  attempt(async (): Promise<Ended> => {
    const { stdout, stderr, interrupt, endJobs, ...command } = options;
    // A missing directory must not pass for a missing program.
    if (command.cwd !== undefined) await unwrap(sandbox.stat({ path: command.cwd }));
    checkAborted(interrupt);
    const started = await sandbox.spawn(command);
    if (started.isErr()) {
      const exitCode = notStartedCodes[started.error.code];
      if (exitCode === undefined) throw started.error;
      await writeChunk(stderr, Buffer.from(`${started.error.message}\n`)).catch(() => {});
      return { exit: { outcome: 'exited', exitCode }, started: false };
    }

    const child = started.value;
    const passOn = (): void => void child.kill({ killSignal: String(interrupt.reason) });
    if (interrupt.aborted) passOn();
    interrupt.addEventListener('abort', passOn);
    const copy = (from: ReadableStream<Uint8Array>, to: Writable): Promise<unknown> =>
      forEachChunk(from, (chunk) => writeChunk(to, chunk)).catch(async (error) => {
        if (!isSilence(error)) await child.kill({ killSignal: 'SIGPIPE' });
        return error;
      });
    const copies = Promise.all([copy(child.stdout, stdout), copy(child.stderr, stderr)]);
    const deadline = performance.now() + (command.timeoutMs ?? 0);

    const exit = await unwrap(child.wait());
    if (exit === presumedTimeout) return { exit, started: true, hung: true };
    if (endJobs) await unwrap(child.kill());
    // The sandbox's own timer ends with the first process.
    const timer = command.timeoutMs && setTimeout(() => child.kill(), Math.max(0, deadline - performance.now()));
    const lost = (await copies).find((error) => error !== undefined);
    clearTimeout(timer);
    interrupt.removeEventListener('abort', passOn);
    if (SandboxError.isInstance(lost)) throw lost;
    // Output that went nowhere is no success, even if the command was too quick to be told.
    const brokenPipe: Exit = { outcome: 'signaled', exitCode: 141, signal: 'SIGPIPE' };
    return { exit: lost && exit.exitCode === 0 ? brokenPipe : exit, started: true };
  });

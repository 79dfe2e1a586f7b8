import type { Readable } from 'node:stream';
import { limits } from '../../../../spec/limits.ts';
import type { RawExecResult } from '../../../support/generated/types.ts';
import { CappedOutput } from '../../../support/streams/capped-output.ts';
import type { Tap } from '../../tap.ts';
import type { Command } from './command.ts';

/** How long to wait for output after the exit, when a background job holds the pipes open. */
const drainMs = 100;

type Copy = (chunk: Buffer) => Promise<void> | undefined;

function capture(source: Readable, limit: number, copy: Copy): { closed: Promise<void>; finish(): CappedOutput } {
  const output = new CappedOutput(limit);
  const add = (chunk: Buffer): void => {
    output.add(chunk);
    const room = copy(chunk);
    if (room === undefined) return;
    source.pause();
    void room.then(() => source.resume());
  };
  source.on('data', add);
  return {
    closed: new Promise((resolve) => source.once('close', resolve)),
    finish: () => {
      // Reading goes on, so that a background job's next write neither blocks nor kills it.
      source.off('data', add).resume();
      return output;
    },
  };
}

/** Waits for a command, and gathers its output. */
export async function collect(
  command: Command,
  limit: number = limits.defaultOutputBytes,
  tap?: Tap,
): Promise<RawExecResult> {
  const began = performance.now();
  const out = capture(command.child.stdout, limit, (chunk) => tap?.add('stdout', chunk));
  const err = capture(command.child.stderr, limit, (chunk) => tap?.add('stderr', chunk));
  const exit = await command.ended;
  const durationMs = performance.now() - began;
  tap?.flush();
  await new Promise<void>((resolve) => {
    // On a busy host the timer can fire before the pipes have been polled.
    const timer = setTimeout(() => setImmediate(resolve), drainMs);
    void Promise.all([out.closed, err.closed]).then(() => {
      clearTimeout(timer);
      resolve();
    });
  });
  const [stdout, stderr] = [out.finish(), err.finish()];
  const truncated = stdout.truncated || stderr.truncated;
  return { ...exit, durationMs, truncated, stdout: stdout.bytes(), stderr: stderr.bytes() };
}

import type { Readable } from 'node:stream';
import { limits } from '../../../../spec/limits.ts';
import type { RawExecResult } from '../../../support/generated/types.ts';
import { CappedOutput } from '../../../support/streams/capped-output.ts';
import type { Command } from './command.ts';

/** How long to wait for output after the exit, when a background job holds the pipes open. */
const drainMs = 100;

function capture(source: Readable, limit: number): { closed: Promise<void>; finish(): CappedOutput } {
  const output = new CappedOutput(limit);
  const add = (chunk: Buffer): void => output.add(chunk);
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
export async function collect(command: Command, limit: number = limits.defaultOutputBytes): Promise<RawExecResult> {
  const began = performance.now();
  const out = capture(command.child.stdout, limit);
  const err = capture(command.child.stderr, limit);
  const exit = await command.ended;
  const durationMs = performance.now() - began;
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

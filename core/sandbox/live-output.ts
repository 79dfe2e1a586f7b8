import { randomUUID } from 'node:crypto';
import { StringDecoder } from 'node:string_decoder';
import { tappedOutputs } from '../machine/tap.ts';
import { overtimeMs } from '../support/async/overtime.ts';
import { anySignal } from '../support/async/signals.ts';
import { messageOf } from '../support/errors/convert.ts';
import { attempt, type Fallible, unlessAborted, unwrap } from '../support/errors/result.ts';
import { checkAborted, SandboxError } from '../support/errors/sandbox-error.ts';
import type { ExecInput, Machine, OutputChunk, RawExecResult } from '../support/generated/types.ts';
import { forEachChunk } from '../support/streams/content.ts';

type Listener = NonNullable<ExecInput['onOutput']>;

async function report(tap: ReadableStream<Uint8Array>, onOutput: Listener, signal: AbortSignal): Promise<void> {
  const decoders = { stdout: new StringDecoder(), stderr: new StringDecoder() };
  async function tell(chunk: OutputChunk): Promise<void> {
    try {
      if (chunk.text !== '' && !signal.aborted) await onOutput(chunk);
    } catch (cause) {
      throw new SandboxError('Failed', `\`onOutput\` failed, which ends its command: ${messageOf(cause)}`, { cause });
    }
  }
  await forEachChunk(
    tap,
    async (bytes) => {
      const stream = tappedOutputs[bytes[0] ?? -1];
      if (stream === undefined) throw new SandboxError('Failed', 'The sandbox sent output of no known stream.');
      await tell({ stream, text: decoders[stream].write(bytes.subarray(1)) });
    },
    signal,
  );
  for (const stream of tappedOutputs) await tell({ stream, text: decoders[stream].end() });
}

/** Runs a command. Its `onOutput` hears all of the output before this returns, and nothing after. */
export function runReporting(machine: Machine, { onOutput, ...input }: ExecInput): Fallible<RawExecResult> {
  if (onOutput === undefined) return machine.run(input);
  return attempt(async () => {
    const tap = randomUUID();
    const [over, broken, late] = [new AbortController(), new AbortController(), new AbortController()];
    const { signal, timeoutMs } = input;
    const allowedMs = timeoutMs === undefined ? undefined : Math.min(timeoutMs + overtimeMs, 2 ** 31 - 1);
    const timer = allowedMs === undefined ? undefined : setTimeout(() => late.abort(), allowedMs);
    // The two calls leave together, so they cost one round trip.
    const reported = machine
      .openTap({ id: tap })
      .andThen((stream) => attempt(() => report(stream, onOutput, over.signal)))
      .orTee((error) => broken.abort(error));
    try {
      const result = await machine.run({ ...input, tap, signal: anySignal(signal, broken.signal) });
      if (result.isOk()) await unlessAborted(reported, anySignal(signal, late.signal));
      checkAborted(signal);
      broken.signal.throwIfAborted();
      return await unwrap(result);
    } finally {
      clearTimeout(timer);
      over.abort();
    }
  });
}

import { Lines } from '../sandbox/terminal/lines.ts';
import { attempt, type Fallible, unwrap } from '../support/errors/result.ts';
import type { ProcessSummary, Sandbox } from '../support/generated/types.ts';
import { isRunning } from './started.ts';

export interface LogReader {
  /** Go on until the program ends. */
  readonly follow: boolean;
  readonly coloured: boolean;
  readonly write: (text: string) => Fallible<void>;
  /** The log is bounded, and has dropped this many bytes from its start. */
  readonly onDropped: (bytes: number) => void;
}

/** Lines are held back for this long, in case the program rewrites them. */
const settleMs = 100;

/** Gives what a program has printed, as lines to read. */
export const readLog = (sandbox: Sandbox, program: ProcessSummary, reader: LogReader): Fallible<void> =>
  attempt(async () => {
    const { id } = program;
    const bounded = isRunning(program) && !reader.follow;
    const end = bounded ? (await unwrap(sandbox.snapshotTerminal({ id }))).outputBytes : Number.POSITIVE_INFINITY;
    const { stdout, stdoutOffset } = await unwrap(sandbox.attach({ id }));
    if (stdoutOffset > 0) reader.onDropped(stdoutOffset);
    const lines = new Lines(reader.coloured);
    const unwritable = new AbortController();
    const write = async (text: string): Promise<void> => (text === '' ? undefined : unwrap(reader.write(text)));
    let quiet = false;
    const flush = (): void => {
      // A program that has fallen silent in mid-line may be asking a question.
      write(lines.flush(quiet)).catch((error) => unwritable.abort(error));
      quiet = true;
    };
    const timer = reader.follow ? setInterval(flush, settleMs) : undefined;
    const chunks = stdout.pipeThrough(new TransformStream<Uint8Array, Uint8Array>(), { signal: unwritable.signal });
    try {
      let offset = stdoutOffset;
      for await (const chunk of offset < end ? chunks : []) {
        quiet = false;
        await write(lines.add(chunk));
        offset += chunk.length;
        if (offset >= end) break;
      }
    } finally {
      clearInterval(timer);
      await write(lines.end());
    }
  });

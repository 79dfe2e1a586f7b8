import { createHash } from 'node:crypto';
import { ignore } from '../support/errors/convert.ts';
import { checkAborted } from '../support/errors/sandbox-error.ts';
import type { Content } from '../support/generated/types.ts';
import { type ChunkReader, chunkReader } from '../support/streams/content.ts';

/** A stream can be endless, or wait for the command's output, so a question waits for only so much of it. */
const readAhead = { bytes: 2 ** 20, ms: 250 };

/** A command's standard input, as far as it is known when the question is put. */
export interface Input {
  readonly bytes: Uint8Array;
  /** More can follow, which the question does not show. */
  readonly open: boolean;
  /** What to send in place of the caller's content, so that what was shown is what arrives. */
  readonly content?: Content | undefined;
  /** Lets go of a stream that will not be sent. */
  readonly discard?: () => void;
}

export const noInput: Input = { bytes: new Uint8Array(), open: false };
export const laterInput: Input = { ...noInput, open: true };

export const digestOf = ({ bytes }: Input): string => createHash('sha256').update(bytes).digest('hex');

type Chunk = Promise<Uint8Array | undefined>;

/** The whole stream again: what was read, the read that is under way, and the rest. */
function replay(bytes: Uint8Array, pending: Chunk, source: ChunkReader): ReadableStream<Uint8Array> {
  // A failure during the question is reported when the stream is sent.
  pending.catch(ignore);
  const earlier = bytes.length > 0 ? [bytes, pending] : [pending];
  return new ReadableStream(
    {
      async pull(controller) {
        const chunk = await (earlier.shift() ?? source.read());
        if (chunk === undefined) controller.close();
        else controller.enqueue(chunk);
      },
      cancel: source.cancel,
    },
    { highWaterMark: 0 },
  );
}

async function startOf(source: ChunkReader, signal: AbortSignal): Promise<Input> {
  const late = Promise.withResolvers<'late'>();
  const giveUp = (): void => late.resolve('late');
  const timer = setTimeout(giveUp, readAhead.ms);
  signal.addEventListener('abort', giveUp);
  const chunks: Uint8Array[] = [];
  let next = source.read();
  try {
    // An empty chunk counts too, or a stream of them would keep the timer from ever running.
    for (let size = 0; size <= readAhead.bytes; next = source.read()) {
      const chunk = await Promise.race([next, late.promise]);
      checkAborted(signal);
      if (chunk === 'late') break;
      if (chunk === undefined) return readInput(Buffer.concat(chunks), signal);
      chunks.push(Buffer.from(chunk));
      size += chunk.length || 1024;
    }
  } catch (error) {
    source.cancel();
    throw error;
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', giveUp);
  }
  const bytes = Buffer.concat(chunks);
  return { bytes, open: true, content: replay(bytes, next, source), discard: source.cancel };
}

export async function readInput(content: Content, signal: AbortSignal): Promise<Input> {
  if (typeof content !== 'string' && !(content instanceof Uint8Array)) return startOf(chunkReader(content), signal);
  const bytes = Buffer.from(content);
  return { bytes, open: false, content: typeof content === 'string' ? content : bytes };
}

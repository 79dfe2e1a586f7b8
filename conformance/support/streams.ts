import { createHash } from 'node:crypto';
import { Mismatch, promptly, show } from './assert.ts';

export const MiB = 1024 * 1024;

/** Bytes of every value, with no period that could hide a lost or repeated chunk. */
export const noise = (length: number): Buffer => createHash('shake256', { outputLength: length }).digest();

export async function* inPieces(bytes: Uint8Array, size = 70_001): AsyncGenerator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

export { buffer as allBytes, text as allText } from 'node:stream/consumers';

/** Reads up to the end of a line or later, and leaves the stream open. */
export async function readLines(stream: ReadableStream<Uint8Array>): Promise<string> {
  const reader = stream.getReader();
  let text = '';
  while (!text.endsWith('\n')) {
    const { value } = await promptly('Reading a line of output', reader.read());
    if (value === undefined) throw new Mismatch('Output', 'a line', `${show(text)} and its end`);
    text += Buffer.from(value).toString();
  }
  reader.releaseLock();
  return text;
}

// A byte order mark is content: text that is read and written back must keep it.
export const decodeText = (bytes: Uint8Array): string =>
  Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString();

/** Keeps a character whole when chunks split it. Unlike `TextDecoderStream`, it reads only on demand. */
export async function* decodeChunks(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const stream = new TextDecoder('utf-8', { ignoreBOM: true });
  for await (const chunk of chunks) {
    const text = stream.decode(chunk, { stream: true });
    if (text !== '') yield text;
  }
  const rest = stream.decode();
  if (rest !== '') yield rest;
}

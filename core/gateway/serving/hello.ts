import type { Client } from './client.ts';
import { take } from './take.ts';

// The layout is that of RFC 8446, and of RFC 7301 for the extension.
const recordHeadBytes = 5;
const sessionIdOffset = 38;
const protocolsExtension = 16;

/** The protocols that a TLS ClientHello offers. One that cannot be read offers none, and OpenSSL judges it. */
export function offerIn(hello: Buffer): string[] {
  let at = sessionIdOffset;
  const number = (width: number): number => {
    at += width;
    return hello.readUIntBE(at - width, width);
  };
  const counted = (width: number): string => {
    const length = number(width);
    at += length;
    return hello.toString('latin1', at - length, at);
  };
  try {
    // The session, the ciphers and the compressions, and then the length of the extensions.
    for (const width of [1, 2, 1]) counted(width);
    number(2);
    while (number(2) !== protocolsExtension) counted(2);
    const end = number(2) + at;
    const offer: string[] = [];
    for (number(2); at < end; ) offer.push(counted(1));
    return end <= hello.length ? offer : [];
  } catch {
    return [];
  }
}

/** Looks at the first record of a client's handshake, which stays to be read. */
export async function peekOffer({ socket, signal }: Client): Promise<string[]> {
  const head = await take(socket, recordHeadBytes, signal);
  const hello = await take(socket, head.readUInt16BE(3), signal);
  socket.unshift(Buffer.concat([head, hello]));
  return offerIn(hello);
}

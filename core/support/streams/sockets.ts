import { once } from 'node:events';
import { connect, type NetConnectOpts, Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { limits } from '../../../spec/limits.ts';
import { ignore } from '../errors/convert.ts';

export const timeoutError = (): Error => Object.assign(new Error('Timed out.'), { code: 'ETIMEDOUT' });

/** Waits for a new socket to be ready. It is destroyed if that takes too long, and whenever the signal fires. */
export async function established<S extends Socket>(socket: S, event: string, signal: AbortSignal): Promise<S> {
  const timer = setTimeout(() => socket.destroy(timeoutError()), limits.gatewayHandshakeMs);
  try {
    await once(tie(socket, signal), event, { signal });
    return socket;
  } finally {
    clearTimeout(timer);
  }
}

/** Destroys the socket when the signal fires. */
export function tie<S extends Duplex>(socket: S, signal: AbortSignal): S {
  const destroy = (): void => void socket.destroy();
  if (signal.aborted) destroy();
  signal.addEventListener('abort', destroy);
  socket.on('error', ignore).once('close', () => signal.removeEventListener('abort', destroy));
  return socket;
}

/** Waits until one of the streams has bytes or has ended, and takes nothing from it. */
export function untilReadable(...streams: Duplex[]): Promise<void> {
  const events = ['readable', 'end', 'close'];
  return new Promise((resolve) => {
    if (streams.some((stream) => stream.readableLength > 0 || !stream.readable)) return resolve();
    const done = (): void => {
      for (const stream of streams) for (const event of events) stream.off(event, done);
      // A stream notices on the next tick that it has lost its 'readable' listener, and cannot flow before.
      process.nextTick(resolve);
    };
    for (const stream of streams) for (const event of events) stream.on(event, done);
  });
}

/** The bytes that have arrived, which stay to be read. */
export function peek(stream: Duplex): Buffer {
  if (stream.readableLength === 0) return Buffer.alloc(0);
  const bytes: Buffer = stream.read();
  stream.unshift(bytes);
  return bytes;
}

const readBytes = 256 * 1024;

/** The first bytes from a socket, which are not for its sink. Nothing more is passed on if `accept` destroys it. */
export interface Preamble {
  readonly length: number;
  accept(bytes: Buffer): void;
}

/**
 * Connects a socket that writes what it receives straight to `sink`, once it is resumed or piped. It emits no data:
 * one large buffer, used again and again, costs a download far less than a stream's small new ones.
 */
export function connectInto(sink: Duplex, options: NetConnectOpts, preamble?: Preamble): Socket {
  const buffer = Buffer.allocUnsafeSlow(readBytes);
  let first = Buffer.alloc(0);
  const callback = (length: number): boolean => {
    const start = Math.min(length, (preamble?.length ?? 0) - first.length);
    if (start > 0) first = Buffer.concat([first, buffer.subarray(0, start)]);
    if (start > 0 && first.length === preamble?.length) preamble.accept(first);
    if (start === length || socket.destroyed) return true;
    sink.write(buffer.subarray(start, length), (error) => held && !error && socket.resume());
    // Nothing more may be read while the sink still needs the buffer.
    const held: boolean = sink.writableLength > 0;
    return !held;
  };
  const socket = connect({ ...options, onread: { buffer, callback } });
  return socket.pause();
}

/** Gets memory that the next read overwrites. Giving false stops the reads until the socket is resumed. */
type Borrower = (lent: Buffer) => boolean;

class LendingSocket extends Socket {
  borrower: Borrower | undefined;
}

/** Connects an ordinary socket, whose reads `borrowReads` can have with no copy. */
export function connectLending(options: NetConnectOpts): Socket {
  const buffer = Buffer.allocUnsafeSlow(readBytes);
  const callback = (length: number): boolean => {
    const bytes = buffer.subarray(0, length);
    // Bytes that wait in the stream come first.
    const borrower = socket.readableLength === 0 ? socket.borrower : undefined;
    return borrower ? borrower(bytes) : socket.push(Buffer.from(bytes));
  };
  const socket: LendingSocket = new LendingSocket({ ...options, onread: { buffer, callback } });
  return socket.connect(options);
}

/** Any other socket, such as one with TLS, goes on emitting its data. */
export function borrowReads(socket: Socket, borrower: Borrower | undefined): void {
  if (socket instanceof LendingSocket) socket.borrower = borrower;
}

/** Carries bytes both ways. Each direction ends on its own, and a failure ends both. */
export function splice(one: Duplex, other: Duplex): void {
  for (const [from, to] of [
    [one, other],
    [other, one],
  ] as const) {
    const closed = (): void => {
      if (from.readableEnded) to.end(() => to.destroy());
      else to.destroy();
    };
    to.allowHalfOpen = true;
    if (from.destroyed) closed();
    else from.once('close', closed).pipe(to);
  }
}

/** Sends last words. What the peer still sends is read and dropped, since closing on it could lose them. */
export function dismiss(socket: Duplex, words: string | Uint8Array): void {
  const timer = setTimeout(() => socket.destroy(), 1000).unref();
  socket.once('close', () => clearTimeout(timer));
  socket.resume().end(words);
}

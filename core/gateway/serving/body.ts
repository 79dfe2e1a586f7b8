import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import type { Readable } from 'node:stream';
import { borrowReads } from '../../support/streams/sockets.ts';

const batchBytes = 256 * 1024;

const trailersOf = ({ trailersDistinct }: IncomingMessage): [string, string][] =>
  Object.entries(trailersDistinct).map(([name, values = []]) => [name, values.join(', ')]);

/**
 * Streams the body of an answer to the client. What arrives in one turn of the event loop leaves in one write:
 * TLS hands a download over 16 KiB at a time, and a write for each would wake the jail as often.
 */
export class BodyRelay {
  readonly #incoming: IncomingMessage;
  readonly #response: ServerResponse;
  #source: Readable | undefined;
  #taken = 0;
  #batch: Buffer[] = [];
  #batched = 0;
  #due: NodeJS.Immediate | undefined;

  constructor(incoming: IncomingMessage, response: ServerResponse) {
    this.#incoming = incoming;
    this.#response = response;
    this.#source = incoming;
    response.on('drain', () => this.#source?.resume());
    incoming.on('data', (chunk: Buffer) => this.#add(chunk));
    incoming.on('end', () => this.#end()).on('error', () => this.#cutShort());
  }

  /**
   * Takes the rest of a body of known length from the socket itself, once Node's parser has let go of that.
   * `release` gets the socket back if it carried the whole body and nothing more. Otherwise it is destroyed.
   */
  continueFrom(socket: Socket, length: number, release: () => void): void {
    while (this.#incoming.read() !== null);
    this.#flush();
    this.#source = socket;
    const abandon = (): void => void socket.destroy();
    const cutShort = (): void => this.#cutShort();
    const finish = (exact: boolean): void => {
      borrowReads(socket, undefined);
      socket.off('data', take).off('close', cutShort).off('end', abandon);
      this.#response.off('close', abandon);
      this.#end();
      if (exact) release();
      else abandon();
    };
    const take = (chunk: Buffer): void => {
      const left = length - this.#taken;
      this.#add(chunk.subarray(0, left));
      if (chunk.length >= left) finish(chunk.length === left);
    };
    borrowReads(socket, (lent) => {
      // The last bytes are copied, since the socket may be read again before they have left.
      if (lent.length < length - this.#taken) return this.#writeLent(socket, lent);
      take(Buffer.from(lent));
      return true;
    });
    this.#response.once('close', abandon);
    socket.on('data', take).once('close', cutShort).once('end', abandon).resume();
    if (this.#taken >= length) finish(false);
  }

  /** Gives false, and resumes the socket later, while the client still needs the memory. */
  #writeLent(socket: Socket, lent: Buffer): boolean {
    const response = this.#response;
    this.#source = undefined;
    this.#flush();
    this.#taken += lent.length;
    response.cork();
    response.write(lent, (error) => held && !error && socket.resume());
    response.uncork();
    const held: boolean = response.writableLength > 0;
    if (held) socket.pause();
    return !held;
  }

  #add(chunk: Buffer): void {
    this.#batch.push(chunk);
    this.#taken += chunk.length;
    this.#batched += chunk.length;
    if (this.#batched >= batchBytes) this.#flush();
    else this.#due ??= setImmediate(() => this.#flush());
  }

  #flush(): void {
    if (this.#batch.length === 0) return;
    const response = this.#response;
    clearImmediate(this.#due);
    this.#due = undefined;
    this.#batched = 0;
    response.cork();
    for (const chunk of this.#batch.splice(0)) response.write(chunk);
    response.uncork();
    if (response.writableNeedDrain && response.writableLength >= batchBytes) this.#source?.pause();
  }

  #end(): void {
    this.#source = undefined;
    this.#flush();
    this.#response.addTrailers(trailersOf(this.#incoming));
    this.#response.end();
  }

  /** A body that was cut short must not look whole. */
  #cutShort(): void {
    this.#flush();
    this.#response.destroy();
  }
}

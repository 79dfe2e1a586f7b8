import { toSandboxError } from '../../../support/errors/convert.ts';
import type { SandboxError } from '../../../support/errors/sandbox-error.ts';
import { wireError } from '../../../support/generated/checks.ts';
import type { Content } from '../../../support/generated/types.ts';
import { fromWire, toWire } from './errors.ts';
import { largestChunk } from './flow.ts';
import { decodeJson, encodeJson, type Frame, FrameType } from './frames.ts';
import { Incoming } from './incoming.ts';
import type { Link } from './link.ts';
import { Outgoing } from './outgoing.ts';

/** The byte streams of one session. Each end numbers those that it sends. */
export class Streams {
  readonly #link: Link;
  readonly #hold: () => () => void;
  readonly #incoming = new Map<number, Incoming>();
  readonly #outgoing = new Map<number, Outgoing>();
  #lastId = 0;
  #closed = false;

  constructor(link: Link, hold: () => () => void = () => () => {}) {
    this.#link = link;
    this.#hold = hold;
  }

  /** The message that names the id must be sent before the stream starts. */
  reserve(): number {
    this.#lastId = (this.#lastId + 1) >>> 0;
    return this.#lastId;
  }

  async send(id: number, content: Content): Promise<void> {
    const outgoing = new Outgoing(this.#link, id);
    this.#outgoing.set(id, outgoing);
    const pumping = outgoing.pump(content);
    if (this.#closed) outgoing.cancel();
    const failure = await pumping.then(
      () => undefined,
      (error) => encodeJson(toWire(toSandboxError(error, 'read the stream'))),
    );
    if (failure) outgoing.cancel();
    this.#outgoing.delete(id);
    this.#link.send(FrameType.end, id, failure);
  }

  expect(id: number): Incoming {
    if (this.#incoming.has(id)) throw new Error(`stream ${id} is opened twice`);
    const incoming = new Incoming({
      hold: this.#hold,
      cancel: () => this.#link.send(FrameType.cancel, id),
      grant: (credit) => {
        const payload = Buffer.allocUnsafe(4);
        payload.writeUInt32BE(credit);
        this.#link.send(FrameType.credit, id, payload);
      },
    });
    this.#incoming.set(id, incoming);
    return incoming;
  }

  /** Throws on a frame that no stream was waiting for. */
  receive({ type, id, payload }: Frame): void {
    const incoming = this.#incoming.get(id);
    // Credit and cancel can cross the stream's end on their way.
    if (type === FrameType.credit) this.#outgoing.get(id)?.grant(payload.readUInt32BE());
    else if (type === FrameType.cancel) this.#outgoing.get(id)?.cancel();
    else if (incoming && type === FrameType.data && payload.length <= largestChunk) incoming.push(payload);
    else if (incoming && type === FrameType.end) {
      incoming.end(payload.length > 0 ? fromWire(decodeJson(wireError, payload)) : undefined);
      this.#incoming.delete(id);
    } else throw new Error(`a frame of type ${type} for ${id} was not asked for`);
  }

  close(error: SandboxError): void {
    this.#closed = true;
    for (const incoming of this.#incoming.values()) incoming.end(error);
    for (const outgoing of this.#outgoing.values()) outgoing.cancel();
    this.#incoming.clear();
  }
}

import { overtimeMs } from '../../../support/async/overtime.ts';
import { messageOf } from '../../../support/errors/convert.ts';
import { attempt, type Fallible } from '../../../support/errors/result.ts';
import { abortedError, checkAborted, SandboxError } from '../../../support/errors/sandbox-error.ts';
import { replyMessage } from '../../../support/generated/checks.ts';
import { fromWire } from '../wire/errors.ts';
import { decodeJson, encodeJson, type Frame, FrameType } from '../wire/frames.ts';
import type { Link } from '../wire/link.ts';
import {
  type Arrivals,
  expectStreams,
  type Payload,
  pack,
  type Side,
  unpack,
  type WireOperation,
} from '../wire/payload.ts';
import type { Streams } from '../wire/streams.ts';

interface Abortable {
  readonly signal?: AbortSignal | undefined;
}

export type Call = <Input extends Abortable, Output>(
  operation: WireOperation<Input, Output>,
  input: Input,
) => Fallible<Output>;

interface Answer {
  readonly payload: Payload;
  readonly arrivals: Arrivals;
}

interface Pending {
  readonly output: Side<unknown>;
  resolve(answer: Answer): void;
  reject(error: SandboxError): void;
}

export const brokenProtocol = (violation: unknown): SandboxError =>
  new SandboxError('ConnectionLost', `The sandbox’s host broke the protocol: ${messageOf(violation)}.`, {
    cause: violation,
    retryable: false,
  });

/** Matches the host's replies to the caller's requests. */
export class Calls {
  readonly #link: Link;
  readonly #streams: Streams;
  readonly #hold: () => () => void;
  readonly #pending = new Map<number, Pending>();
  #lastId = 0;
  #failure: SandboxError | undefined;

  constructor(link: Link, streams: Streams, hold: () => () => void) {
    this.#link = link;
    this.#streams = streams;
    this.#hold = hold;
  }

  readonly call: Call = (operation, input) =>
    attempt(async () => {
      const { payload, arrivals } = await this.#request(operation, input);
      const { signal } = input;
      const cancel = (error?: SandboxError): void => {
        for (const incoming of arrivals.values()) incoming.cancel(error);
      };
      // A host can name the bytes of its answer and never send them.
      const abort = (): void => cancel(abortedError(signal));
      const awaitsBytes = Object.values(operation.output.attachments).includes('bytes');
      if (awaitsBytes && signal?.aborted) abort();
      else if (awaitsBytes) signal?.addEventListener('abort', abort);
      try {
        return await unpack(operation.output, payload, arrivals);
      } catch (error) {
        cancel();
        throw SandboxError.isInstance(error) ? error : brokenProtocol(error);
      } finally {
        signal?.removeEventListener('abort', abort);
      }
    });

  /** Throws on a reply that is malformed or was not asked for. */
  receive({ id, payload }: Frame): void {
    const pending = this.#pending.get(id);
    if (pending === undefined) throw new Error(`reply ${id} was not asked for`);
    const reply = decodeJson(replyMessage, payload);
    if (reply.error) pending.reject(fromWire(reply.error));
    else pending.resolve({ payload: reply, arrivals: expectStreams(pending.output, reply, this.#streams) });
    this.#pending.delete(id);
  }

  close(error: SandboxError): void {
    this.#failure = error;
    for (const pending of this.#pending.values()) pending.reject(error);
    this.#pending.clear();
  }

  async #request<Input extends Abortable>(operation: WireOperation<Input, unknown>, input: Input): Promise<Answer> {
    const { signal } = input;
    if (this.#failure) throw this.#failure;
    checkAborted(signal);
    const { payload, start } = pack(operation.input, { ...input, signal: undefined }, this.#streams);
    this.#lastId = (this.#lastId + 1) >>> 0;
    const id = this.#lastId;
    this.#link.send(FrameType.call, id, encodeJson({ operation: operation.name, ...payload }));
    start();

    const release = operation.background ? undefined : this.#hold();
    let patience: NodeJS.Timeout | undefined;
    const abort = (): void => {
      this.#link.send(FrameType.abort, id);
      patience = setTimeout(() => this.#abandon(id, abortedError(signal)), overtimeMs);
    };
    signal?.addEventListener('abort', abort);
    try {
      return await new Promise((resolve, reject) =>
        this.#pending.set(id, { output: operation.output, resolve, reject }),
      );
    } catch (error) {
      checkAborted(signal);
      throw error;
    } finally {
      signal?.removeEventListener('abort', abort);
      clearTimeout(patience);
      release?.();
    }
  }

  /** Fails a call now. Its reply may still come, and is then thrown away. */
  #abandon(id: number, error: SandboxError): void {
    const pending = this.#pending.get(id);
    if (pending === undefined) return;
    pending.reject(error);
    pending.resolve = ({ arrivals }) => {
      for (const incoming of arrivals.values()) incoming.cancel();
    };
  }
}

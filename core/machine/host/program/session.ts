import { toSandboxError } from '../../../support/errors/convert.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import { callMessage } from '../../../support/generated/checks.ts';
import type { CallMessage, Hello } from '../../../support/generated/types.ts';
import { toWire } from '../wire/errors.ts';
import { decodeJson, encodeJson, type Frame, FrameType } from '../wire/frames.ts';
import { Link } from '../wire/link.ts';
import type { Pipe } from '../wire/pipe.ts';
import { Streams } from '../wire/streams.ts';
import type { Route } from './route.ts';

/** One caller, from its first hello until it says bye or its grace runs out. */
export class Session {
  readonly baseEnv: Hello['baseEnv'];
  readonly #graceMs: number;
  readonly #routes: Map<string, Route>;
  readonly #link: Link;
  readonly #streams: Streams;
  readonly #calls = new Map<number, AbortController>();
  readonly #cleanups = new Set<() => void>();
  #grace: NodeJS.Timeout | undefined;
  #ended = false;

  constructor(hello: Pick<Hello, 'baseEnv' | 'graceMs'>, routesFor: (session: Session) => Map<string, Route>) {
    this.baseEnv = hello.baseEnv;
    this.#graceMs = hello.graceMs;
    this.#link = new Link({
      frame: (frame) => this.#receive(frame),
      closed: (violation) => {
        this.#grace = setTimeout(() => this.end(), violation === undefined ? this.#graceMs : 0);
      },
    });
    this.#streams = new Streams(this.#link);
    this.#routes = routesFor(this);
  }

  get received(): number {
    return this.#link.received;
  }

  get isBusy(): boolean {
    return this.#calls.size > 0;
  }

  attach(pipe: Pipe, peerReceived: number): void {
    this.#link.attach(pipe, peerReceived);
    clearTimeout(this.#grace);
  }

  /** Runs `cleanup` when the caller is gone for good, unless the function that this returns is called first. */
  onEnd(cleanup: () => void): () => void {
    if (this.#ended) cleanup();
    else this.#cleanups.add(cleanup);
    return () => this.#cleanups.delete(cleanup);
  }

  end(): void {
    if (this.#ended) return;
    this.#ended = true;
    this.#link.close();
    this.#streams.close(new SandboxError('ConnectionLost', 'The caller is gone.'));
    for (const call of this.#calls.values()) call.abort();
    for (const cleanup of this.#cleanups) cleanup();
  }

  #receive(frame: Frame): void {
    if (frame.type === FrameType.call) void this.#serve(frame.id, decodeJson(callMessage, frame.payload));
    else if (frame.type === FrameType.abort) this.#calls.get(frame.id)?.abort();
    else if (frame.type === FrameType.bye) this.end();
    else this.#streams.receive(frame);
  }

  async #serve(id: number, call: CallMessage): Promise<void> {
    const controller = new AbortController();
    this.#calls.set(id, controller);
    try {
      const serve = this.#routes.get(call.operation);
      if (serve === undefined) {
        throw new SandboxError(
          'Unsupported',
          `This host is older than \`${call.operation}\`. Stop the sandbox, then resume it.`,
        );
      }
      const { payload, start } = await serve(call, this.#streams, controller.signal);
      this.#link.send(FrameType.reply, id, encodeJson(payload));
      start();
    } catch (error) {
      this.#link.send(FrameType.reply, id, encodeJson({ error: toWire(toSandboxError(error)) }));
    } finally {
      this.#calls.delete(id);
    }
  }
}

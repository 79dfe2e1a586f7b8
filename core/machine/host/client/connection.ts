import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { disconnected, stopped } from '../../../support/errors/endings.ts';
import { attempt, type Fallible, unwrap } from '../../../support/errors/result.ts';
import type { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { Hello, Machine } from '../../../support/generated/types.ts';
import type { Connection } from '../../../support/seam/driver.ts';
import { punctual } from '../../punctual.ts';
import { machineOver } from '../generated/client.ts';
import { thawEveryMs } from '../processes/thaw.ts';
import { type Frame, FrameType } from '../wire/frames.ts';
import { Link } from '../wire/link.ts';
import type { Transport } from '../wire/pipe.ts';
import { Streams } from '../wire/streams.ts';
import { brokenProtocol, Calls } from './calls.ts';
import { handshake } from './handshake.ts';

export interface HostConnectionOptions extends Pick<Hello, 'graceMs' | 'baseEnv' | 'env' | 'looking'> {
  /** Opens a pipe to the host. It is called again when the pipe breaks, for up to `graceMs`. */
  dial(signal: AbortSignal | undefined): Fallible<Transport>;
  /** Called when the pipe breaks. What it gives is called once it is mended, or given up. */
  onReconnect?(): ((error?: SandboxError) => void) | undefined;
  /** Continues the host if it is stopped. It is called again and again while anything waits for the host. */
  readonly thaw?: (() => void) | undefined;
  /** Asked before each call, and when the pipe breaks. An error that it gives ends the connection. */
  readonly objection?: (() => SandboxError | undefined) | undefined;
  readonly signal?: AbortSignal | undefined;
}

/** A session with a host, which it does not trust. */
export class HostConnection implements Connection {
  readonly capabilities = {
    detach: true,
    watch: true,
    openFiles: true,
    terminals: true,
    ports: true,
    reverseTunnels: true,
    transparentNetwork: false,
  };
  readonly machine: Machine;
  envNames: readonly string[] = [];
  readonly #options: HostConnectionOptions;
  readonly #session = randomUUID();
  readonly #lifetime = new AbortController();
  readonly #link: Link;
  readonly #streams: Streams;
  readonly #calls: Calls;
  #holds = 0;
  #graceTimer: NodeJS.Timeout | undefined;
  #thawTimer: NodeJS.Timeout | undefined;

  static open(options: HostConnectionOptions): Fallible<HostConnection> {
    return attempt(async () => {
      const connection = new HostConnection(options);
      await connection.#connect(undefined, options.signal).finally(connection.#hold());
      return connection;
    });
  }

  private constructor(options: HostConnectionOptions) {
    this.#options = options;
    this.#link = new Link({ frame: (frame) => this.#receive(frame), closed: (violation) => this.#dropped(violation) });
    this.#streams = new Streams(this.#link, this.#hold);
    this.#calls = new Calls(this.#link, this.#streams, this.#hold);
    const machine = machineOver((operation, input) => {
      const error = options.objection?.();
      if (error) this.close(error);
      return this.#calls.call(operation, input);
    });
    this.machine = punctual(machine, () => this.#link.received);
  }

  get closed(): AbortSignal {
    return this.#lifetime.signal;
  }

  close(error: SandboxError): void {
    if (this.closed.aborted) return;
    this.#link.close();
    this.#calls.close(error);
    this.#streams.close(error);
    this.#lifetime.abort(error);
  }

  /** The pipe keeps the process alive only while something waits on it. */
  readonly #hold = (): (() => void) => {
    this.#holds += 1;
    this.#link.pipe?.transport.ref?.();
    this.#graceTimer?.ref();
    const { thaw } = this.#options;
    if (thaw && this.#holds === 1) this.#thawTimer = setInterval(thaw, thawEveryMs).unref();
    return () => {
      this.#holds -= 1;
      if (this.#holds > 0) return;
      this.#link.pipe?.transport.unref?.();
      this.#graceTimer?.unref();
      clearInterval(this.#thawTimer);
    };
  };

  async #connect(received: number | undefined, signal: AbortSignal | undefined): Promise<void> {
    const { dial, graceMs, baseEnv, env, looking } = this.#options;
    const transport = await unwrap(dial(signal));
    const hello = { session: this.#session, received, graceMs, baseEnv, env, looking };
    const welcome = await handshake(
      transport,
      hello,
      (pipe, answer) => this.#link.attach(pipe, answer.received),
      signal,
    );
    this.envNames = welcome.envNames;
    this.capabilities.transparentNetwork = welcome.redirected === true;
    if (this.#holds === 0) transport.unref?.();
  }

  #receive(frame: Frame): void {
    if (frame.type === FrameType.reply) this.#calls.receive(frame);
    else if (frame.type !== FrameType.bye) this.#streams.receive(frame);
    else this.close(stopped());
  }

  #dropped(violation: unknown): void {
    const error = violation === undefined ? this.#options.objection?.() : brokenProtocol(violation);
    if (error || this.#options.graceMs === 0) this.close(error ?? disconnected());
    else void this.#reconnect();
  }

  async #reconnect(): Promise<void> {
    const onEnd = this.#options.onReconnect?.();
    const grace = new AbortController();
    const giveUp = (): void => grace.abort();
    const timer = setTimeout(giveUp, this.#options.graceMs);
    this.#graceTimer = this.#holds > 0 ? timer : timer.unref();
    this.closed.addEventListener('abort', giveUp);
    for (let delayMs = 20; ; delayMs = Math.min(delayMs * 2, 2000)) {
      const result = await attempt(() => this.#connect(this.#link.received, grace.signal));
      if (result.isOk()) break;
      if (!result.error.retryable || grace.signal.aborted) {
        // A place that knows what became of its machine gives a `reason`.
        this.close(result.error.details.reason === undefined ? disconnected(result.error) : result.error);
        break;
      }
      await sleep(delayMs, undefined, { signal: grace.signal, ref: false }).catch(() => {});
    }
    clearTimeout(timer);
    this.closed.removeEventListener('abort', giveUp);
    onEnd?.(this.closed.reason);
  }
}

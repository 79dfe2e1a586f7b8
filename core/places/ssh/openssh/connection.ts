import { type ChildProcessWithoutNullStreams as Child, spawn } from 'node:child_process';
import { setMaxListeners } from 'node:events';
import { connect } from 'node:net';
import { holdChild } from '../../../support/caller/hold-child.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import { childRun, type Run } from '../../launcher/run.ts';
import { sharing } from './invocation.ts';
import type { Log } from './log.ts';

const farewellMs = 2000;

/** An `ssh` process that has logged in, and shares its connection through a socket. */
export interface Master {
  readonly socket: string;
  /** What Sandbay has of one that it started itself. */
  readonly own?: { readonly folder: string; readonly log: Log };
  /** Gives the end of a sentence that says why it ended. */
  readonly ended: Promise<string>;
  hold(held: boolean): void;
  release(): void;
}

/** One login, and the clients that use it. They hand their pipes to the master, so no byte passes through them. */
export class Connection {
  readonly master: Master;
  readonly label: string;
  readonly #clients = new Set<Child>();
  readonly #lifetime = new AbortController();
  #held = true;

  constructor(master: Master, label: string) {
    this.master = master;
    this.label = label;
    setMaxListeners(0, this.closed);
    void master.ended.then((why) =>
      this.#end(new SandboxError('ConnectionLost', `The connection to ${label} was lost: ${why}`)),
    );
  }

  get closed(): AbortSignal {
    return this.#lifetime.signal;
  }

  /** `flags` go before the host's name, and `command` after it. */
  client(flags: readonly string[], ...command: string[]): Promise<Run> {
    this.closed.throwIfAborted();
    // In a session of its own, so that Ctrl-C at the caller's terminal leaves it there to clean up with.
    const child = spawn('ssh', [...sharing(this.master.socket), ...flags, 'shared', ...command], { detached: true });
    if (child.pid !== undefined) {
      this.#clients.add(child.once('close', () => this.#clients.delete(child)));
      holdChild(child, this.#held);
    }
    return childRun(child, 'put it back on the PATH');
  }

  /** Throws if the connection has ended. A client can fail a moment before the master is known to be gone. */
  async check(): Promise<void> {
    const socket = connect(this.master.socket);
    const greets = await new Promise<boolean>((resolve) => {
      socket.on('error', () => {}).once('data', () => resolve(true));
      socket.once('close', () => resolve(false));
    });
    socket.destroy();
    if (!greets) this.#end(new SandboxError('ConnectionLost', `The connection to ${this.label} was lost.`));
    this.closed.throwIfAborted();
  }

  hold(held: boolean): void {
    if (held === this.#held) return;
    this.#held = held;
    this.master.hold(held);
    for (const child of this.#clients) holdChild(child, held);
  }

  close(): void {
    this.#end(new SandboxError('Closed', `The connection to ${this.label} was closed.`));
  }

  #end(reason: SandboxError): void {
    if (this.closed.aborted) return;
    this.#lifetime.abort(reason);
    this.master.release();
    for (const child of this.#clients) child.kill('SIGKILL');
    // Pending calls settle as these processes end. One that a ProxyCommand left behind must not keep the caller alive.
    setTimeout(() => this.hold(false), farewellMs).unref();
  }
}

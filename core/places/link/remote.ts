import type { Readable } from 'node:stream';
import type { Transport } from '../../machine/host/wire/pipe.ts';
import type { Shell } from '../../machine/shell/shell.ts';
import type { SandboxError } from '../../support/errors/sandbox-error.ts';

/** A running script, as the raw pipe that the host's wire needs. */
export interface RemoteChannel {
  /** Its stdin and stdout. Destroying it lets go of the script. */
  readonly stdio: Transport;
  readonly stderr: Readable;
  /** Rejects with a `SandboxError` if the link is lost first. */
  readonly exit: Promise<number>;
}

/** What a link that cannot tell when it has died needs of its user. */
export interface Keepalive {
  /** The time between beats. */
  readonly beatMs: number;
  /** Ends the link and all its scripts, so that the next use dials again. */
  lose(reason: SandboxError): void;
}

/** A link to another machine: one SSH connection, or a command that gives stdio there. Its calls throw `SandboxError`. */
export interface Remote extends Pick<Shell, 'maxProcesses' | 'read' | 'connect' | 'listen'> {
  /** Has a POSIX sh run a script, whatever the account's own shell is. A banner may come before its output. */
  open(script: string): Promise<RemoteChannel>;
  /** Fires when the link is lost or closed. Its reason is a `SandboxError`. */
  readonly closed: AbortSignal;
  /** Absent where the link has keepalives of its own, as SSH has. */
  readonly keepalive?: Keepalive | undefined;
  /** Whether the link keeps the caller's process alive. It does at first. */
  hold(held: boolean): void;
  close(): void;
}

/** Makes a new link. An error that is `retryable` is tried again while a session reconnects. */
export type Dial = (signal: AbortSignal | undefined) => Promise<Remote>;

import type { Duplex } from 'node:stream';

/** All that the shell machine needs of a machine. Only `start` is required. Paths are absolute. */
export interface Shell {
  /** Has a POSIX sh run a script. What is printed before it, such as a login banner, does no harm. */
  start(script: string): PromiseLike<ShellProcess>;
  /** Whether its processes have `stdin`. */
  readonly stdin?: boolean | undefined;
  /** Output arrives only once a script has ended, so there is no `spawn`. */
  readonly buffered?: boolean | undefined;
  /** How many scripts may run at once: 3 or more. Further calls queue. */
  readonly maxProcesses?: number | undefined;
  /** Gives `null` for a missing file. With this, no file's content passes through `stdout`. */
  read?(path: string): PromiseLike<ReadableStream<Uint8Array> | null>;
  /** Without `stdin`, this carries file content, input and the values of variables. */
  write?(path: string, content: ReadableStream<Uint8Array>): PromiseLike<void>;
  /** Connects to a port on the machine's loopback. The stream must allow a half-close. */
  connect?(port: number): PromiseLike<Duplex>;
  /** Listens on the machine's loopback. Port 0 stands for any. */
  listen?(port: number, onConnection: OnConnection): PromiseLike<ShellListener>;
}

export interface ShellProcess {
  readonly stdout: ReadableStream<Uint8Array>;
  readonly stderr: ReadableStream<Uint8Array>;
  readonly stdin?: WritableStream<Uint8Array> | undefined;
  /** Settles once it no longer counts against `maxProcesses`. It rejects if the connection is lost. */
  readonly exit: PromiseLike<number>;
  /** Lets go of it. Nothing relies on this reaching the process. */
  kill?(): unknown;
}

/** `from` is the connection's other end on the machine, if the transport tells. */
export type OnConnection = (connection: Duplex, from?: { readonly address: string; readonly port: number }) => void;

export interface ShellListener {
  readonly port: number;
  close(): unknown;
}

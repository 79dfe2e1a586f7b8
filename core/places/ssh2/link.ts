import { setMaxListeners } from 'node:events';
import { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import type { Client, ClientErrorExtensions, ConnectConfig } from 'ssh2';
import { errnoOf } from '../../support/errors/convert.ts';
import { abortedError, SandboxError } from '../../support/errors/sandbox-error.ts';

export type LinkConfig = ConnectConfig & { readonly sock: Duplex };

export interface LinkOptions {
  /** Ends the attempt to connect. It has no effect afterwards. */
  readonly signal?: AbortSignal | undefined;
  /** What messages call the other machine. */
  readonly label?: string | undefined;
  /** A link is lost after `count` intervals in which nothing arrived. */
  readonly keepalive?: { readonly intervalMs: number; readonly count: number } | undefined;
}

/** An SSH connection that has logged in. */
export interface Link {
  readonly client: Client;
  readonly sock: Duplex;
  readonly label: string;
  readonly closed: AbortSignal;
  close(): void;
}

/** ssh2's own keepalive holds the process open, and takes a busy link for a silent one. */
function watchSilence({ client, sock, closed }: Link, options: LinkOptions, silent: () => void): void {
  const { intervalMs, count } = options.keepalive ?? { intervalMs: 5000, count: 3 };
  let quiet = 0;
  sock.on('data', () => {
    quiet = 0;
  });
  const timer = setInterval(() => {
    quiet += 1;
    if (quiet > count + 1 || !sock.writable) silent();
    // ssh2 exposes no ping. Nothing listens on port 0, so this only draws an answer.
    else if (quiet > 1) client.unforwardIn('127.0.0.1', 0, () => {});
  }, intervalMs).unref();
  closed.addEventListener('abort', () => clearInterval(timer));
}

/** Logs in over `sock`, which is destroyed when that fails or the link ends. */
export async function openLink(config: LinkConfig, options: LinkOptions): Promise<Link> {
  const { sock } = config;
  const { signal, label = 'the SSH server' } = options;
  const ended = new AbortController();
  setMaxListeners(0, ended.signal);
  let ready = false;

  function end(reason: SandboxError): void {
    ended.abort(reason);
    sock.destroy();
  }
  function fail(cause: Error & ClientErrorExtensions): void {
    const why = (cause.message || errnoOf(cause) || 'no reason was given').replace(/\.$/, '');
    const facts = { cause, details: { errno: errnoOf(cause) } };
    if (ready) end(new SandboxError('ConnectionLost', `The connection to ${label} was lost: ${why}.`, facts));
    else if (cause.level === 'client-authentication' || /too many authentication failures/i.test(why))
      end(new SandboxError('Authentication', `Cannot log in to ${label}: ${why}.`, facts));
    else end(new SandboxError('Unavailable', `Cannot connect to ${label}: ${why}.`, facts));
  }
  const hungUp = (): void => fail(new Error('the other end closed the connection'));
  sock.on('error', fail).on('end', hungUp).on('close', hungUp);
  if (sock instanceof Socket) sock.setNoDelay(true);

  const { default: ssh2 } = await import('ssh2');
  const client = new ssh2.Client();
  // After an agent's failure ssh2 goes on to the next way of logging in.
  client.on('error', (error) => error.level === 'agent' || fail(error));

  const abort = (): void => end(abortedError(signal));
  if (signal?.aborted) abort();
  if (sock.destroyed) hungUp();
  signal?.addEventListener('abort', abort);
  try {
    await new Promise<void>((resolve, reject) => {
      ended.signal.throwIfAborted();
      ended.signal.addEventListener('abort', () => reject(ended.signal.reason));
      // AES-GCM, the fastest cipher without ssh2's addon, is already first in its list.
      client.once('ready', resolve).connect({ ...config, keepaliveInterval: 0 });
    });
  } catch (error) {
    sock.destroy();
    throw error;
  } finally {
    signal?.removeEventListener('abort', abort);
  }
  ready = true;

  function close(): void {
    if (ended.signal.aborted) return;
    while (sock.writableCorked > 0) sock.uncork();
    client.end();
    end(new SandboxError('Closed', `The connection to ${label} was closed.`));
  }
  const link = { client, sock, label, closed: ended.signal, close };
  watchSilence(link, options, () => fail(new Error('it stopped answering')));
  return link;
}

/** One request to the server, which fails with the link's own error if that ends first. */
export function request<T>(
  { closed }: Link,
  send: (done: (error: Error | null | undefined, value: T) => void) => void,
): Promise<T> {
  return new Promise((resolve, reject) => {
    closed.throwIfAborted();
    const lost = (): void => reject(closed.reason);
    closed.addEventListener('abort', lost);
    try {
      send((error, value) => {
        closed.removeEventListener('abort', lost);
        if (error) reject(error);
        else resolve(value);
      });
    } catch {
      // ssh2 throws once the socket has ended, and `closed` is about to say why.
    }
  });
}

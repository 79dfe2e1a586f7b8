import type { Duplex } from 'node:stream';
import type { OnConnection, ShellListener } from '../../machine/shell/shell.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { type Link, request } from './link.ts';
import { loopback, notConnected, notListening, onEitherLoopback } from './refusals.ts';
import { channelStream } from './stream.ts';

/** Why a channel was refused, from RFC 4254. */
const connectFailed = 2;

/** Has the server connect to an address. */
export const forward = (link: Link, host: string, port: number): Promise<Duplex> =>
  request<Duplex>(link, (done) =>
    link.client.forwardOut(loopback, 0, host, port, (error, channel) =>
      done(error, channel && channelStream(link, channel)),
    ),
  ).catch((cause) => {
    if (SandboxError.isInstance(cause)) throw cause;
    throw notConnected(link.label, host, port, cause.reason !== connectFailed, cause);
  });

export const connect = (link: Link, port: number): Promise<Duplex> =>
  onEitherLoopback((host) => forward(link, host, port));

export function listener(link: Link): (port: number, onConnection: OnConnection) => Promise<ShellListener> {
  const handlers = new Map<number, OnConnection>();
  link.client.on('tcp connection', ({ destPort, srcIP, srcPort }, accept, reject) => {
    const handler = handlers.get(destPort);
    if (handler) handler(channelStream(link, accept()), { address: srcIP, port: srcPort });
    else reject();
  });

  return async (wanted, onConnection) => {
    const port = await request<number>(link, (done) =>
      link.client.forwardIn(loopback, wanted, (error, bound) => {
        if (!error) handlers.set(bound, onConnection);
        done(error, bound);
      }),
    ).catch(async (cause) => {
      if (SandboxError.isInstance(cause)) throw cause;
      throw await notListening(link.label, wanted, () => connect(link, wanted), cause);
    });
    async function close(): Promise<void> {
      if (!handlers.delete(port)) return;
      await request<void>(link, (done) => link.client.unforwardIn(loopback, port, () => done(undefined))).catch(
        () => {},
      );
    }
    return { port, close };
  };
}

import type { Duplex } from 'node:stream';
import type { OnConnection, ShellListener } from '../../machine/shell/shell.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { type Link, request } from './link.ts';
import { channelStream } from './stream.ts';

const loopback = '127.0.0.1';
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
    const action = `Cannot connect to port ${port} of ${host} from ${link.label}`;
    if (cause.reason === connectFailed)
      throw new SandboxError('NotFound', `${action}: nothing answers there.`, { cause });
    const remedy = 'the server forbids forwarding. See AllowTcpForwarding and PermitOpen in its sshd_config';
    throw new SandboxError('PermissionDenied', `${action}: ${remedy}.`, { cause });
  });

/** Connects to a server that listens on either loopback address. */
export const connect = (link: Link, port: number): Promise<Duplex> =>
  forward(link, loopback, port).catch((error: SandboxError) =>
    error.code === 'NotFound' ? forward(link, '::1', port).catch(() => Promise.reject(error)) : Promise.reject(error),
  );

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
      // The server gives no reason, so ask whether the port is in use.
      const taken = wanted !== 0 && (await connect(link, wanted).catch(() => undefined))?.destroy();
      const action = `Cannot listen on port ${wanted} of ${link.label}`;
      if (taken) throw new SandboxError('AlreadyExists', `${action}: it is in use.`, { cause });
      const remedy = 'the server refused. See AllowTcpForwarding and PermitListen in its sshd_config';
      throw new SandboxError('PermissionDenied', `${action}: ${remedy}.`, { cause });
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

import type { Duplex } from 'node:stream';
import type { Transport } from '../../machine/host/wire/pipe.ts';
import type { Remote } from '../link/remote.ts';
import { connect, forward, listener } from './forward.ts';
import { type LinkConfig, type LinkOptions, openLink } from './link.ts';
import { openSession } from './session.ts';

interface Ssh2Options extends LinkOptions {
  /** Default: OpenSSH's ten. */
  readonly maxProcesses?: number | undefined;
  /** Holds or releases what carries `sock`, such as a child process. Default: the socket's `ref` and `unref`. */
  readonly hold?: ((held: boolean) => void) | undefined;
}

export interface Ssh2Remote extends Remote {
  /** Connects to any address that the server can reach. */
  forward(host: string, port: number): Promise<Duplex>;
}

/**
 * One SSH connection over `config.sock`, which is destroyed when it fails or ends.
 * Without a `hostVerifier`, ssh2 accepts any host key.
 */
export async function ssh2Remote(config: LinkConfig, options: Ssh2Options = {}): Promise<Ssh2Remote> {
  const link = await openLink(config, options);
  const sock: Transport = config.sock;
  return {
    maxProcesses: options.maxProcesses ?? 10,
    closed: link.closed,
    open: (script) => openSession(link, script),
    connect: (port) => connect(link, port),
    forward: (host, port) => forward(link, host, port),
    listen: listener(link),
    hold: options.hold ?? ((held) => void (held ? sock.ref?.() : sock.unref?.())),
    close: link.close,
  };
}

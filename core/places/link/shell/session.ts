import { markerName } from '../../../machine/host/processes/tree.ts';
import { newToken } from '../../../machine/shell/channel/records.ts';
import { shellConnection } from '../../../machine/shell/connection.ts';
import { quote } from '../../../machine/shell/quote.ts';
import type { Shell, ShellListener } from '../../../machine/shell/shell.ts';
import type { StoredSandbox } from '../../../supervisor/store/store.ts';
import { destroyed, disconnected, rootless, stopped } from '../../../support/errors/endings.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { Hello } from '../../../support/generated/types.ts';
import type { Connection } from '../../../support/seam/driver.ts';
import { countdown } from '../countdown.ts';
import { awaitCue } from '../cue.ts';
import type { Line } from '../line.ts';
import type { Keepalive, Remote, RemoteChannel } from '../remote.ts';
import { asProcess } from '../scripts.ts';
import { holdEnv } from './held-env.ts';
import { withNames } from './in-store.ts';
import presence from './scripts/presence.sh.ts';

/** One channel shows the handle's presence, and one is left for stopping it and for its record. */
const reservedChannels = 2;

/** Closing waits for the other end, so it must keep the caller alive. */
const closingUnderLease = (line: Line, { port, close }: ShellListener): ShellListener => ({
  port,
  async close() {
    const { release } = line.lease();
    try {
      await close();
    } finally {
      release();
    }
  },
});

export function shellOver(line: Line, remote: Remote): Shell {
  const [connect, listen] = [remote.connect?.bind(remote), remote.listen?.bind(remote)];
  return {
    stdin: true,
    maxProcesses: remote.maxProcesses && Math.max(3, remote.maxProcesses - reservedChannels),
    // Each script has a lease, so the kills that follow a `close` still have their link.
    start: (script) =>
      line.use(async (current) => {
        const channel = await current.open(script);
        const { release } = line.lease();
        channel.exit.then(release, release);
        return asProcess(channel);
      }),
    ...(remote.read && { read: remote.read.bind(remote) }),
    ...(connect && { connect: (port) => line.use(() => connect(port)) }),
    ...(listen && {
      listen: async (port, onConnection) => closingUnderLease(line, await line.use(() => listen(port, onConnection))),
    }),
  };
}

/** Keeps the link up, but not the caller alive, for as long as a channel lives. Gives the function that ends it. */
function leased(line: Line, remote: Remote, { stdio }: RemoteChannel): () => void {
  const lease = line.lease();
  // An SSH channel says `close` only once the other end has answered, and its output has been read.
  const drop = (): void => {
    remote.closed.removeEventListener('abort', drop);
    lease.release();
    stdio.destroy();
  };
  lease.hold(false);
  remote.closed.addEventListener('abort', drop);
  stdio.once('close', drop);
  if (remote.closed.aborted || stdio.destroyed) drop();
  return drop;
}

/** More than with Node, since this session cannot reconnect. */
const silentTurns = 12;

function keepAlive({ stdio }: RemoteChannel, { beatMs, lose }: Keepalive): void {
  const giveUp = (): void => lose(new SandboxError('ConnectionLost', 'The sandbox’s machine does not answer.'));
  const { restart, cancel } = countdown(silentTurns, beatMs, giveUp, () => stdio.writable && stdio.write('\n'));
  stdio.on('data', restart).once('close', cancel);
}

export interface ShellSessionOptions extends Pick<Hello, 'baseEnv' | 'env' | 'looking'> {
  readonly signal: AbortSignal | undefined;
  readonly shortTmp: string;
  /** Whether any handle has given the sandbox variables. */
  readonly hasEnv: boolean;
  /** Whether this handle is stopping the sandbox, and will close the session itself. */
  stopping(): boolean;
}

/** The shell machine, for a machine with no Node. It ends with its link. */
export const shellSession = (line: Line, stored: StoredSandbox, options: ShellSessionOptions): Promise<Connection> =>
  line.use(async (remote) => {
    const { directory, record, root } = stored;
    const [cue, marker] = [newToken(), markerName(stored.token)];
    const env = options.hasEnv ? await holdEnv(line, marker, options.env, options.signal) : {};
    const channel = await remote.open(
      `set -- ${quote(directory, record.nonce, cue, root, marker, stored.token, options.looking ? '' : 'use')}\n${withNames(presence)}`,
    );
    channel.exit.catch(() => {});
    channel.stderr.on('error', () => {}).resume();
    const [pipe, drop] = [channel.stdio, leased(line, remote, channel)];
    const lost = (): SandboxError => disconnected(remote.closed.reason);
    const word = await awaitCue(channel, cue, options.signal);
    if (word !== 'ready' && word !== 'unlinked') {
      drop();
      throw word === 'destroyed' ? destroyed(record.id) : word === 'rootless' ? rootless(record.id, root) : lost();
    }
    // A login can export functions, under names that sh cannot set.
    const baseEnv = Object.fromEntries(Object.entries(options.baseEnv).filter(([name]) => /^[A-Za-z_]\w*$/.test(name)));
    // With no host to serve, a machine need not have a /tmp that can be written.
    if (word === 'unlinked' && baseEnv.TMPDIR === options.shortTmp) baseEnv.TMPDIR = stored.tmp;
    const connection = shellConnection(shellOver(line, remote), { root, marker, baseEnv, env });
    let last = '';
    const ended = (): void => {
      if (!last.includes(`${cue} stopped`)) connection.close(lost());
      else if (!options.stopping()) connection.close(stopped());
    };
    pipe.on('data', (chunk) => {
      last = (last + chunk).slice(-200);
    });
    pipe.on('end', ended).on('close', ended).resume();
    remote.closed.addEventListener('abort', ended);
    if (remote.keepalive) keepAlive(channel, remote.keepalive);
    connection.closed.addEventListener('abort', () => {
      pipe.end();
      drop();
    });
    return connection;
  }, options.signal);

import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { Settings } from '../config/settings.ts';
import { first } from '../config/values.ts';
import type { SshRemote } from '../route.ts';
import { Connection, type Master } from './connection.ts';
import { acceptedKey } from './failure.ts';
import { connect, forward, listen } from './forward.ts';
import { borrowMaster, startMaster } from './master.ts';
import { openSession } from './session.ts';

/** OpenSSH offers the config's keys beside one that is given, and those that the agent holds come first. */
async function withGivenKeyOnly(
  settings: Settings,
  start: (settings: Settings) => Promise<Required<Master>>,
): Promise<Master> {
  const master = await start(settings);
  const used = acceptedKey(master.own.log);
  const [given] = settings.identityFiles;
  if (!settings.overrides.identityFile || used === undefined || used.startsWith(given ?? '')) return master;
  if (first(settings.values, 'certificatefile') !== undefined && used.endsWith('-cert.pub')) return master;
  master.release();
  if (settings.agent !== undefined) return withGivenKeyOnly({ ...settings, agent: undefined }, start);
  const { username, hostname, port } = settings;
  const message = `Cannot log in to ${username}@${hostname}:${port} with ${given}. Check \`identityFile\`, or leave it out to use ${used}.`;
  throw new SandboxError('Authentication', message);
}

/** A login that needs a person, such as one with a second factor, still works for `ssh` while their master runs. */
async function borrowAfter(error: unknown, { overrides, values }: Settings): Promise<Master> {
  const socket = first(values, 'controlpath');
  const isRefusedLogin = SandboxError.isInstance(error) && error.code === 'Authentication' && !error.details.hostKey;
  if (socket === undefined || !isRefusedLogin || overrides.identityFile || overrides.knownHostsFile) throw error;
  return (await borrowMaster(socket)) ?? Promise.reject(error);
}

/** Has OpenSSH's client log in once. Every script and forwarding then shares that connection. */
export async function logInWithOpenSsh(
  settings: Settings,
  jump: SshRemote | undefined,
  signal: AbortSignal | undefined,
): Promise<SshRemote> {
  const [knownHosts] = settings.userKnownHosts;
  // OpenSSH would go on without recording the key.
  if (settings.acceptNewHostKey && knownHosts !== undefined)
    await mkdir(dirname(knownHosts), { recursive: true, mode: 0o700 }).catch(() => {});
  const master = await withGivenKeyOnly(settings, (each) => startMaster(each, jump?.socket, signal)).catch((error) =>
    borrowAfter(error, settings),
  );
  const connection = new Connection(master, `${settings.hostname}:${settings.port}`);
  const { own, socket } = master;
  if (jump) connection.closed.addEventListener('abort', jump.close);
  return {
    socket,
    maxProcesses: 10,
    closed: connection.closed,
    open: (script) => openSession(connection, script),
    connect: (port) => connect(connection, port),
    forward: (host, port) => forward(connection, host, port),
    ...(own && { listen: (port, onConnection) => listen(connection, own, port, onConnection) }),
    hold(held) {
      connection.hold(held);
      jump?.hold(held);
    },
    close: () => connection.close(),
  };
}

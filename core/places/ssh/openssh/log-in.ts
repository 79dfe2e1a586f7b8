import { appendFile, mkdir } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { toSandboxError } from '../../../support/errors/convert.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { Settings } from '../config/settings.ts';
import { first } from '../config/values.ts';
import type { SshRemote } from '../route.ts';
import { Connection, type Master } from './connection.ts';
import { acceptedKey } from './failure.ts';
import { connect, forward, listen } from './forward.ts';
import { borrowMaster, startMaster } from './master.ts';
import { openSession } from './session.ts';

/** The name that a private key, its public half and its certificate share. */
const keyName = (file: string): string => file.replace(/(-cert)?(\.pub)?$/, '');

/** OpenSSH offers the config's keys beside one that is given, and those that the agent holds come first. */
async function withGivenKeyOnly(
  settings: Settings,
  start: (settings: Settings) => Promise<Required<Master>>,
): Promise<Required<Master>> {
  const master = await start(settings);
  const used = acceptedKey(master.own.log);
  const [given = ''] = settings.identityFiles;
  if (!settings.overrides.identityFile || used === undefined || keyName(used) === keyName(given)) return master;
  // A CertificateFile can have any name.
  const isOtherKey = settings.values
    .get('identityfile')
    ?.some((file) => basename(keyName(file)) === basename(keyName(used)));
  if (settings.values.has('certificatefile') && !isOtherKey) return master;
  master.release();
  if (settings.agent !== undefined) return withGivenKeyOnly({ ...settings, agent: undefined }, start);
  const { username, hostname, port } = settings;
  const message = `Cannot log in to ${username}@${hostname}:${port} with ${given}. Check \`identityFile\`, or leave it out to use ${used}.`;
  throw new SandboxError('Authentication', message);
}

/** OpenSSH goes on without recording a new host key, and so would take any key the next time too. */
async function withHostKeyRecorded(settings: Settings, start: () => Promise<Required<Master>>): Promise<Master> {
  const [file] = settings.userKnownHosts;
  if (!settings.acceptNewHostKey || file === undefined) return start();
  const makeFolder = (): Promise<unknown> => mkdir(dirname(file), { recursive: true, mode: 0o700 });
  await makeFolder().catch(() => {});
  const master = await start();
  if (master.own.log.all(/^Failed to add the host to the list/).length === 0) return master;
  master.release();
  // It does not say why.
  const cause = await makeFolder()
    .then(() => appendFile(file, ''))
    .catch((error) => error);
  throw toSandboxError(cause ?? new Error('ssh could not write to it'), `record the host key in ${file}`);
}

/**
 * A login that needs a person, such as one with a second factor, still works for `ssh` while their master runs. So this
 * uses that master if `error` is a refused login, here or at a jump host, and otherwise throws it.
 */
export async function borrowAfter(error: unknown, settings: Settings): Promise<SshRemote> {
  const { overrides, values } = settings;
  const socket = first(values, 'controlpath');
  const isRefusedLogin = SandboxError.isInstance(error) && error.code === 'Authentication' && !error.details.hostKey;
  if (socket === undefined || !isRefusedLogin || overrides.identityFile || overrides.knownHostsFile) throw error;
  const master = await borrowMaster(socket);
  if (master === undefined) throw error;
  return remoteOf(master, settings, undefined);
}

/** Has OpenSSH's client log in once. Every script and forwarding then shares that connection. */
export function logInWithOpenSsh(
  settings: Settings,
  jump: SshRemote | undefined,
  signal: AbortSignal | undefined,
): Promise<SshRemote> {
  const start = (each: Settings): Promise<Required<Master>> => startMaster(each, jump?.socket, signal);
  return withHostKeyRecorded(settings, () => withGivenKeyOnly(settings, start)).then(
    (master) => remoteOf(master, settings, jump),
    (error) =>
      borrowAfter(error, settings).then((remote) => {
        jump?.close();
        return remote;
      }),
  );
}

function remoteOf(master: Master, settings: Settings, jump: SshRemote | undefined): SshRemote {
  const connection = new Connection(master, `${settings.hostname}:${settings.port}`);
  const { own, socket } = master;
  if (jump) connection.closed.addEventListener('abort', jump.close);
  return {
    socket,
    maxProcesses: 10,
    closed: connection.closed,
    open: (script) => openSession(connection, script, settings.values.get('sendenv') ?? []),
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

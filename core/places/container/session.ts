import { HostConnection } from '../../machine/host/client/connection.ts';
import { askToShutDown } from '../../machine/host/client/shut-down.ts';
import type { Transport } from '../../machine/host/wire/pipe.ts';
import { cannotStopWhenIdle } from '../../sandbox/idle.ts';
import { proxyPort } from '../../supervisor/network/environment.ts';
import type { StoredSandbox } from '../../supervisor/store/store.ts';
import { rootless } from '../../support/errors/endings.ts';
import { attempt, type Fallible, unwrap } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { escapeMessage } from '../../support/escape-controls.ts';
import { begin } from '../../support/events/channel.ts';
import type { Hello, HostSettings } from '../../support/generated/types.ts';
import type { Connection, Placement } from '../../support/seam/driver.ts';
import { smallHeap } from '../../support/small-heap.ts';
import { type Box, vanished, whereabouts } from './box.ts';
import { ask, attemptOn } from './engine/command.ts';
import { inspect } from './engine/inspect.ts';
import { type Entry, hostFile, knock } from './inside/door.ts';
import { baseEnvironment } from './inside/environment.ts';
import { canLimit, requireLimits } from './inside/limits.ts';
import { logsOf, root, runtime } from './inside/paths.ts';
import { closedNetwork } from './network/closed.ts';
import { withGateway, withNetworkVariables } from './network/gateway.ts';
import { isUntouched, noteTouched } from './untouched.ts';

export interface Destination extends Pick<Hello, 'env' | 'graceMs' | 'looking'> {
  readonly box: Box;
  readonly stored: StoredSandbox;
  readonly placement: Placement;
  readonly extraCertificates: readonly string[] | undefined;
  /** The caller's variables that commands get. */
  readonly passed: Hello['baseEnv'];
  /** Whether the container ran when it was last seen. */
  readonly running: boolean;
  readonly signal: AbortSignal | undefined;
}

const connectAttempts = 4;

const hostSettings = ({ token, record }: StoredSandbox): HostSettings => ({
  root,
  token,
  scratch: runtime,
  logs: logsOf(token),
  useStamp: logsOf(token),
  idleStopMs: record.idleStopMs,
  contained: true,
  gateway: { port: proxyPort },
});

/** Opens a pipe to a host that runs. It starts none, since a new one would know no session. */
export const rejoin = (box: Box, stored: StoredSandbox, signal: AbortSignal | undefined): Fallible<Transport> =>
  attempt(async () => {
    const { visit, word } = await knock(box.exec(), { settings: hostSettings(stored), start: false, signal });
    if (word === 'joined') return visit.stdio;
    visit.stdio.destroy();
    // An engine that does not answer throws here, and is tried again.
    const retryable = word === undefined && (await inspect(box.engine, 'container', [box.id], signal))[0]?.running;
    throw new SandboxError('ConnectionLost', 'The sandbox’s host is not running.', { retryable: retryable === true });
  });

/** So that callers hear how their processes ended, and that this is a stop. */
export const shutDownHost = (box: Box, stored: StoredSandbox): Promise<void> =>
  askToShutDown((signal) => rejoin(box, stored, signal));

/** An image's own user cannot make a directory at the top. Root must never run a program that a command has left. */
async function makeRoom({ box, stored, signal }: Destination, owner = ''): Promise<void> {
  if (!isUntouched(stored)) {
    const { name } = box.engine;
    const message = `The user of sandbox "${stored.record.id}" can no longer write in /sandbay. Mend that with \`${name} exec\`, or copy its files out with \`${name} cp ${box.id.slice(0, 12)}:${root} .\``;
    throw new SandboxError('PermissionDenied', message);
  }
  if (!/^\d+:\d+$/.test(owner)) return;
  const script = ['/bin/sh', '-c', 'mkdir -p /sandbay && chown -h "$1" /sandbay', 'sandbay', owner];
  await ask(box.engine, 'make /sandbay in the container', ['exec', '--user=0', box.id, ...script], signal);
}

async function cannotStart({ box, stored, signal }: Destination, said: string): Promise<SandboxError> {
  const { stdout, complaint } = await attemptOn(box.engine, ['logs', '--tail=3', box.id], { signal });
  const words = escapeMessage(`${stdout.slice(-1000)}${complaint}`.trim().split('\n')[0] || said);
  const message = `The container of sandbox "${stored.record.id}" does not start: ${words}\nIts image, ${whereabouts(stored).image}, needs \`/bin/sh\` and the usual POSIX tools, built for the engine’s processor. Add them, or choose another image.`;
  return new SandboxError('Unavailable', message, { retryable: false });
}

async function sessionOver({ visit, word }: Entry, to: Destination): Promise<Connection> {
  const { box, stored, env, graceMs, looking, signal } = to;
  const { rows, stdio } = visit;
  const { id, limits, idleStopMs } = stored.record;
  if (limits) requireLimits(rows, limits);
  const image = baseEnvironment(rows);
  const baseEnv = { ...image, ...to.passed };
  const own = { limits: limits !== undefined || canLimit(rows) };
  if (word === 'shell') {
    if (idleStopMs !== undefined) throw cannotStopWhenIdle();
    const { shellSession } = await import('./shell-session.ts');
    const connection = await shellSession(box, stored, stdio, { baseEnv, env, signal });
    const capabilities = { ...connection.capabilities, ...own, networkPolicy: false, brokering: false };
    return { ...connection, capabilities, requireOnlyPolicy: closedNetwork(stored, to.placement) };
  }
  let first: Transport | undefined = stdio;
  const connection = await unwrap(
    HostConnection.open({
      ...{ baseEnv: withNetworkVariables(baseEnv), env, graceMs, looking, signal },
      dial(patience) {
        const pipe = first;
        first = undefined;
        return pipe ? attempt(() => pipe) : rejoin(box, stored, patience);
      },
      onReconnect: () => begin({ type: 'reconnect', sandboxId: id }),
    }),
  );
  Object.assign(connection.capabilities, own);
  const [node = 'node'] = rows('node');
  const door = [node, smallHeap, hostFile, 'door', JSON.stringify(hostSettings(stored)), 'gateway'];
  return unwrap(withGateway(connection, { ...to, image, door }));
}

/** Starts the container and its host if need be. Either can stop for idleness just as it is called. */
export async function openSession(to: Destination): Promise<Connection> {
  const { box, stored, signal } = to;
  let [running, said] = [to.running, ''];
  for (let tries = 0; tries < connectAttempts; tries += 1) {
    if (!running && !(await box.start(signal))) throw vanished(stored);
    const entry = await knock(box.exec(), { settings: hostSettings(stored), start: true, signal });
    const { visit, word } = entry;
    running = word !== undefined;
    if (word === 'joined' || word === 'shell') {
      const session = await attempt(() => noteTouched(stored).then(() => sessionOver(entry, to)));
      if (session.isOk()) return session.value;
      visit.stdio.destroy();
      if (session.error.code !== 'ConnectionLost') throw session.error;
      running = false;
      continue;
    }
    said = await visit.complaint();
    if (word === 'rootless') throw rootless(stored.record.id, root);
    // Of callers that race, the first has made room.
    if (word === 'denied' && (tries > 0 || isUntouched(stored))) await makeRoom(to, visit.rows('owner')[0]);
    if (word === 'volume') {
      const message = `The image ${whereabouts(stored).image} has a VOLUME at /sandbay, where the sandbox’s files go. Remove it, or choose another image.`;
      throw new SandboxError('InvalidInput', message, { details: { field: 'image' } });
    }
  }
  throw await cannotStart(to, said);
}

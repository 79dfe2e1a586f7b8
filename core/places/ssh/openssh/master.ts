import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { runtimeDirectory } from '../../../machine/host/start/runtime-directory.ts';
import { holdChild } from '../../../support/caller/hold-child.ts';
import { toSandboxError } from '../../../support/errors/convert.ts';
import { checkAborted } from '../../../support/errors/sandbox-error.ts';
import type { Settings } from '../config/settings.ts';
import { noAnswer } from '../route.ts';
import type { Master } from './connection.ts';
import { loginFailure } from './failure.ts';
import { loginInvocation } from './invocation.ts';
import { Log } from './log.ts';
import program from './master.sh.ts';

const pollMs = 3;
/** A ProxyCommand can keep stderr open after the client has ended. */
const lastWordsMs = 250;
/** The client waits for an agent without limit. This is time enough for a person to touch a hardware key. */
const signingMs = 60_000;

/** Logs in. `jump` is the socket of the connection to the jump host. */
export async function startMaster(
  settings: Settings,
  jump: string | undefined,
  signal: AbortSignal | undefined,
): Promise<Required<Master>> {
  const { args, env } = loginInvocation(settings, jump);
  // Whoever reaches the socket has the login, and no jail sees this directory.
  const folder = mkdtempSync(join(runtimeDirectory(), 'ssh-'));
  const socket = join(folder, 'control');
  const removeFolder = (): void => rmSync(folder, { recursive: true, force: true });
  // In a session of its own, it has no terminal to prompt on.
  const child = spawn('/bin/sh', ['-c', program, 'sandbay-ssh', folder, '-S', socket, ...args], {
    env,
    detached: true,
  });
  if (child.pid === undefined) {
    const [cause] = await once(child, 'error');
    removeFolder();
    throw toSandboxError(cause, 'run ssh');
  }
  child.stdin.on('error', () => {});
  child.stdout.resume();
  const log = new Log(child.stderr);
  const closed = new Promise((resolve) => child.once('close', resolve));
  const over = new Promise((resolve) => child.once('exit', resolve))
    .then(() => Promise.race([closed, sleep(lastWordsMs, undefined, { ref: false })]))
    .then(removeFolder)
    .catch(() => {});
  const isRunning = (): boolean => child.exitCode === null && child.signalCode === null;
  const hold = (held: boolean): void => holdChild(child, held);

  try {
    const { connectTimeoutMs = settings.connectTimeoutMs + signingMs } = settings.overrides;
    const deadline = performance.now() + connectTimeoutMs;
    // The socket appears once it has logged in.
    for (; !existsSync(socket); await sleep(pollMs)) {
      checkAborted(signal);
      if (!isRunning()) throw await over.then(() => loginFailure(log, settings));
      if (performance.now() > deadline) throw noAnswer({ ...settings, connectTimeoutMs });
    }
  } catch (error) {
    child.stdin.end('\n');
    hold(false);
    throw error;
  }
  // What it wrote before it made the socket is read in this turn of the loop.
  await new Promise(setImmediate);
  const ended = over.then(() => log.complaint('the other end closed the connection', 1));
  return { socket, own: { folder, log }, ended, hold, release: () => void child.stdin.end('\n') };
}

/** The user's own ControlMaster, if one is running. It stays up while this is connected, and is never ended from here. */
export async function borrowMaster(socket: string): Promise<Master | undefined> {
  const watch = connect(socket).on('error', () => {});
  const ended = new Promise<string>((resolve) => watch.once('close', () => resolve('its ControlMaster ended.')));
  const connected = await once(watch.resume(), 'connect').catch(() => undefined);
  const hold = (held: boolean): void => void (held ? watch.ref() : watch.unref());
  return connected && { socket, ended, hold, release: () => void watch.destroy() };
}

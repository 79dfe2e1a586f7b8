import { anySignal } from '../../../support/async/signals.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import { type Ssh2Remote, ssh2Remote } from '../../ssh2/remote.ts';
import type { Settings } from '../config/settings.ts';
import { noAnswer, type Route } from '../route.ts';
import { readHostKeys } from './known-hosts.ts';
import { type Credentials, loginMethods } from './methods.ts';
import { permittedAlgorithms } from './restrictions.ts';
import type { Login } from './secrets.ts';

export interface Attempt extends Credentials, Pick<Login, 'remembered'> {
  readonly settings: Settings;
  readonly signal: AbortSignal | undefined;
  route(signal: AbortSignal): Promise<Route>;
}

/** Has ssh2 reach one host, check its key and log in. */
export async function logInWithSsh2({ settings, remembered, ...attempt }: Attempt): Promise<Ssh2Remote> {
  const { hostname, port, username, connectTimeoutMs, keepalive } = settings;
  const label = `${hostname}:${port}`;
  const hostKeys = await readHostKeys(settings);
  const algorithms = permittedAlgorithms(settings, hostKeys.algorithms);
  const failed = new AbortController();
  const fail = (error: unknown): void => failed.abort(error);
  const signal = anySignal(failed.signal, attempt.signal);

  let timer: NodeJS.Timeout | undefined;
  let settled = false;
  function startClock(): void {
    if (!settled) timer = setTimeout(() => fail(noAnswer(settings)), connectTimeoutMs);
  }
  function patiently<T>(work: () => Promise<T>): Promise<T> {
    clearTimeout(timer);
    return work().finally(startClock);
  }
  const methods = loginMethods({ remembered, notes: [], patiently }, settings, attempt, fail);

  // Each renewal of the session's keys shows the host key again.
  let accepted: Buffer | undefined;
  function hostVerifier(key: Buffer, done: (valid: boolean) => void): void {
    if (accepted) done(accepted.equals(key));
    else
      hostKeys
        .verify(key)
        .then(() => {
          accepted = key;
          if (!signal.aborted) done(true);
        })
        .catch(fail);
  }

  let route: Route | undefined;
  try {
    startClock();
    route = await attempt.route(signal);
    const config = {
      sock: route.sock,
      username,
      algorithms,
      hostVerifier,
      authHandler: methods.handler,
      readyTimeout: 0,
    };
    const remote = await ssh2Remote(config, { signal, label, keepalive, hold: route.hold });
    methods.succeeded();
    return remote;
  } catch (error) {
    if (failed.signal.aborted) throw failed.signal.reason;
    if (!SandboxError.isInstance(error)) throw error;
    if (error.code === 'Authentication') throw methods.refusal(error.cause);
    throw (error.code === 'Unavailable' && (await route?.explain?.())) || error;
  } finally {
    settled = true;
    clearTimeout(timer);
  }
}

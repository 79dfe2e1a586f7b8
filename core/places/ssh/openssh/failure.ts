import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { Settings } from '../config/settings.ts';
import { changedKey, hostKeyRefusal, knownName, unknownKey } from '../login/host-key-refusal.ts';
import type { Log } from './log.ts';

const errnos = new Map([
  ['ECONNREFUSED', /Connection refused/],
  ['ECONNRESET', /Connection reset/],
  ['ETIMEDOUT', /(Connection|Operation) timed out/],
  ['EHOSTUNREACH', /No route to host/],
  ['ENETUNREACH', /Network is unreachable/],
  ['EAI_AGAIN', /Temporary failure in name resolution/],
  ['ENOTFOUND', /Could not resolve hostname/],
]);

const errnoIn = (text: string): string | undefined => [...errnos].find(([, words]) => words.test(text))?.[0];

function hostKeyFailure(log: Log, settings: Settings): SandboxError | undefined {
  const [type, fingerprint] = log.all(/^debug1: Server host (?:key|certificate): (\S+) (SHA256:[^\s,]+)/).at(-1) ?? [];
  const refused = log.all(/^Host key verification failed|^Bad server host key/).length > 0;
  if (!refused || type === undefined || fingerprint === undefined) return undefined;
  const name = knownName(settings);
  const refusal = hostKeyRefusal.bind(undefined, name, type, fingerprint);

  const [revocations] = log.all(/ revoked by file (.*)/).at(-1) ?? [];
  if (revocations !== undefined || log.all(/REVOKED HOST KEY/).length > 0)
    return refusal('revoked', `is revoked in ${revocations ?? 'known_hosts'}. Give the server a new key`);
  const [file, line] = log.all(/^Offending \S+ key in (.*):(\d+)$/).at(-1) ?? [];
  if (file !== undefined) return refusal('changed', changedKey(name, file, Number(line)));
  const [reason] = log.all(/^(Certificate .*|Error checking host key .*|Bad server host key.*)/).at(-1) ?? [];
  return refusal('unknown', reason === undefined ? unknownKey(settings) : `is not trusted: ${reason}`);
}

function refusedLogin(log: Log, { username, hostname, port }: Settings): SandboxError | undefined {
  if (log.all(/Permission denied \(|Too many authentication failures/).length === 0) return undefined;
  const [allowed = ''] = log.all(/^debug1: Authentications that can continue: (.*)/).at(-1) ?? [];
  const tried = log.all(/^debug1: Offering public key: (.*?) \S+ SHA256:/).flat();
  const notes = log.all(/^(Load key .*|sign_and_send_pubkey: .*|.*Too many authentication failures)/).flat();
  const accepted = acceptedKey(log);
  const remedy =
    accepted !== undefined && notes.length === 0 && log.all(/with partial success/).length === 0
      ? `${accepted} is locked: pass \`passphrase\`, or add it to the agent.`
      : 'Check `username`, and pass an `identityFile` or a `password` that it accepts.';
  const message = [
    `Cannot log in to ${username}@${hostname}:${port}, which takes: ${allowed.replaceAll(',', ', ')}.`,
    tried.length > 0 ? `Tried ${tried.join(', ')}.` : 'There was nothing to try.',
    ...notes.map((note) => `${note}.`),
    remedy,
  ];
  return new SandboxError('Authentication', message.join(' '), { cause: new Error(log.complaint('Refused')) });
}

/** The file of the last key that the server would take. */
export const acceptedKey = (log: Log): string | undefined =>
  log.all(/^debug1: Server accepts key: (.*?) \S+ SHA256:/).at(-1)?.[0];

/** Why OpenSSH's client ended before it had logged in. */
export function loginFailure(log: Log, settings: Settings): SandboxError {
  const refusal = hostKeyFailure(log, settings) ?? refusedLogin(log, settings);
  if (refusal) return refusal;
  const { hostname, port, proxyCommand } = settings;
  const why = log.complaint('ssh ended before the login did');
  const place = proxyCommand ? `${hostname} through its ProxyCommand` : `${hostname}:${port}`;
  return new SandboxError('Unavailable', `Cannot connect to ${place}: ${why}`, { details: { errno: errnoIn(why) } });
}

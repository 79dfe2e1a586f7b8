import { quote } from '../../../machine/shell/quote.ts';
import type { Settings } from '../config/settings.ts';
import { first } from '../config/values.ts';

export interface Invocation {
  readonly args: readonly string[];
  readonly env: NodeJS.ProcessEnv;
}

/** A link carries Sandbay's scripts and nothing else, whatever the config arranges for a person's login. */
const fixed = [
  ...['BatchMode=yes', 'ForwardAgent=no', 'ForwardX11=no', 'ClearAllForwardings=yes', 'Tunnel=no'],
  ...['AddKeysToAgent=no', 'PermitLocalCommand=no', 'RequestTTY=no', 'ControlMaster=yes', 'ControlPersist=no'],
  // Only this level tells a host key's fingerprint, and who connects to a forwarded port.
  ...['LogLevel=DEBUG1', 'FingerprintHash=sha256'],
];

const beatSeconds = 5;

/** Keeps the client, and any other that a ProxyCommand starts, from asking in a window. */
const withoutPrompts = (): NodeJS.ProcessEnv => ({
  ...process.env,
  SSH_ASKPASS: 'false',
  SSH_ASKPASS_REQUIRE: 'never',
});

/** Arguments for a client that uses the connection behind `socket`, and never makes one of its own. */
export const sharing = (socket: string): string[] => [
  ...['-F', '/dev/null', '-S', socket.replaceAll('%', '%%')],
  ...['-oProxyCommand=false', '-oBatchMode=yes'],
];

/** OpenSSH's usual first choice takes more CPU than AES-GCM. The ciphers that the config allows stay the same. */
function fastestCipherFirst({ values }: Settings): string[] {
  const allowed = first(values, 'ciphers')?.split(',') ?? [];
  if (!allowed[0]?.startsWith('chacha20')) return [];
  const isFast = (name: string): number => Number(name.includes('-gcm@'));
  return [`Ciphers=${allowed.toSorted((a, b) => isFast(b) - isFast(a))}`];
}

/** How to log in as `ssh` would. `jump` is the socket of the connection to the jump host. */
export function loginInvocation(settings: Settings, jump: string | undefined): Invocation {
  const { destination, overrides, values, keepalive } = settings;
  const env = withoutPrompts();
  let variables = 0;
  /** OpenSSH reads quotes and tokens in a path, but not in a variable's value. Variables need its release 8.4. */
  function word(path: string): string {
    if (!/["%$\\\p{Cc}]/u.test(path)) return `"${path}"`;
    const name = `SANDBAY_SSH_PATH_${variables++}`;
    env[name] = path;
    return `\${${name}}`;
  }
  /** A client refuses a keyword that is newer than it is, and its config then has no value for it. */
  const ifKnown = (keyword: string, value: string): string[] =>
    values.has(keyword.toLowerCase()) ? [`${keyword}=${value}`] : [];

  const options = [...fixed, ...ifKnown('RemoteCommand', 'none'), ...ifKnown('ForkAfterAuthentication', 'no')];
  options.push(...fastestCipherFirst(settings));
  // The caller keeps a limit that is given in code, to the millisecond.
  options.push(`ConnectTimeout=${Math.ceil(settings.connectTimeoutMs / 1000) + (overrides.connectTimeoutMs ? 1 : 0)}`);
  // These also limit each silence during the login.
  const beats = Math.max(4, Math.ceil((overrides.connectTimeoutMs ?? 0) / 1000 / beatSeconds));
  if (keepalive === undefined) options.push(`ServerAliveInterval=${beatSeconds}`, `ServerAliveCountMax=${beats}`);
  if (jump) {
    const client = quote('ssh', ...sharing(jump)).replaceAll('%', '%%');
    options.push(`ProxyCommand=${client} -W '[%h]:%p' jump`, 'ProxyUseFdpass=no');
  }
  if (overrides.identityFile) options.push('IdentitiesOnly=yes');
  if (overrides.identityFile || settings.hasOtherHome)
    options.push(...settings.identityFiles.map((file) => `IdentityFile=${word(file)}`));
  if (settings.agent === undefined) options.push('IdentityAgent=none');
  if (overrides.knownHostsFile)
    options.push('GlobalKnownHostsFile=/dev/null', 'VerifyHostKeyDNS=no', ...ifKnown('KnownHostsCommand', 'none'));
  if ((overrides.knownHostsFile || settings.hasOtherHome) && settings.userKnownHosts.length > 0)
    options.push(`UserKnownHostsFile=${settings.userKnownHosts.map(word).join(' ')}`);
  if (overrides.knownHostsFile) options.push('NoHostAuthenticationForLocalhost=no');
  // With the config's `no`, it would take a changed or revoked key, after a warning that nobody sees.
  const acceptNew = overrides.acceptNewHostKey ?? settings.acceptNewHostKey;
  if (acceptNew || overrides.acceptNewHostKey === false)
    options.push(`StrictHostKeyChecking=${acceptNew ? 'accept-new' : 'yes'}`);
  return { args: ['-N', ...options.map((option) => `-o${option}`), ...destination], env };
}

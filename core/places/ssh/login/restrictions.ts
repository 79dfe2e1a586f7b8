import type { Algorithms, CipherAlgorithm, KexAlgorithm, MacAlgorithm, ServerHostKeyAlgorithm } from 'ssh2';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import { matchesPatterns } from '../config/patterns.ts';
import type { Settings } from '../config/settings.ts';
import { first } from '../config/values.ts';

// ssh2's own choices, in its order. AES-GCM is the fastest without its addon.
const ciphers: CipherAlgorithm[] = [
  ...(['aes128-gcm@openssh.com', 'aes256-gcm@openssh.com', 'aes128-ctr', 'aes192-ctr', 'aes256-ctr'] as const),
  'chacha20-poly1305@openssh.com',
];
const exchanges: KexAlgorithm[] = [
  ...(['curve25519-sha256@libssh.org', 'curve25519-sha256'] as const),
  ...(['ecdh-sha2-nistp256', 'ecdh-sha2-nistp384', 'ecdh-sha2-nistp521'] as const),
  ...(['diffie-hellman-group-exchange-sha256', 'diffie-hellman-group14-sha256'] as const),
  ...(['diffie-hellman-group16-sha512', 'diffie-hellman-group18-sha512'] as const),
];
const macs: MacAlgorithm[] = [
  ...(['hmac-sha2-256-etm@openssh.com', 'hmac-sha2-512-etm@openssh.com', 'hmac-sha1-etm@openssh.com'] as const),
  ...(['hmac-sha2-256', 'hmac-sha2-512', 'hmac-sha1'] as const),
];

/** Each limits who is trusted or where a connection may go, and only OpenSSH's client knows how. */
const unsupported = ['RevokedHostKeys', 'KnownHostsCommand', 'BindAddress', 'BindInterface', 'RefuseConnection'];

const setting = ({ values }: Settings, keyword: string): string | undefined =>
  first(values, keyword.toLowerCase())?.toLowerCase();

const isOff = (settings: Settings, keyword: string): boolean => /^(no|false)$/.test(setting(settings, keyword) ?? '');

function cannotHonour(settings: Settings, keyword: string): SandboxError {
  const message = `Cannot connect to ${settings.hostname}: only OpenSSH's client can honour the SSH config's ${keyword}. Install it, and log in by a key or an agent, with no \`password\` or \`passphrase\`.`;
  return new SandboxError('Unsupported', message, { details: { field: 'configFile' } });
}

/** A list that starts with `+` or `^` only adds, and one that starts with `-` names what is ruled out. */
function permits(settings: Settings, keyword: string, name: string): boolean {
  const list = setting(settings, keyword) ?? '+';
  if (/^[+^]/.test(list)) return true;
  return matchesPatterns(list.replace(/^-/, '').split(','), name) !== list.startsWith('-');
}

/** The algorithms that ssh2 may use. Throws if the config sets a limit that it cannot keep. */
export function permittedAlgorithms(settings: Settings, hostKeys: ServerHostKeyAlgorithm[]): Algorithms {
  const overridden = settings.overrides.knownHostsFile ? 'KnownHostsCommand' : undefined;
  for (const keyword of unsupported)
    if (keyword !== overridden && !/^(none|no|false)$/.test(setting(settings, keyword) ?? 'none'))
      throw cannotHonour(settings, keyword);
  function among<Name extends string>(keyword: string, names: Name[]): Name[] {
    const left = names.filter((name) => permits(settings, keyword, name));
    if (left.length === 0) throw cannotHonour(settings, keyword);
    return left;
  }
  return {
    cipher: among('Ciphers', ciphers),
    kex: among('KexAlgorithms', exchanges),
    hmac: among('MACs', macs),
    serverHostKey: among('HostKeyAlgorithms', hostKeys),
  };
}

const switches = new Map([
  ['publickey', ['PubkeyAuthentication']],
  ['password', ['PasswordAuthentication']],
  ['keyboard-interactive', ['KbdInteractiveAuthentication', 'ChallengeResponseAuthentication']],
]);

export const permitsMethod = (settings: Settings, method: string): boolean =>
  permits(settings, 'PreferredAuthentications', method) &&
  !switches.get(method)?.some((keyword) => isOff(settings, keyword));

export function permitsSignature(settings: Settings, type: string, hash: string | undefined): boolean {
  const name = type === 'ssh-rsa' && hash?.startsWith('sha') && hash !== 'sha1' ? `rsa-sha2-${hash.slice(3)}` : type;
  return ['PubkeyAcceptedAlgorithms', 'PubkeyAcceptedKeyTypes'].every((keyword) => permits(settings, keyword, name));
}

/** `key` is in SSH's format, where an RSA key is its type, its exponent and its modulus, each after its length. */
export function isTooShort(settings: Settings, key: Buffer): boolean {
  const after = (at: number): number => at + 4 + key.readUInt32BE(at);
  if (key.toString('latin1', 4, after(0)) !== 'ssh-rsa') return false;
  const bits = BigInt(`0x${key.toString('hex', after(after(0)) + 4)}`).toString(2).length;
  return bits < Number(setting(settings, 'RequiredRSASize') ?? 1024);
}

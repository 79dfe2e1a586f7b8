import { createHash, createHmac, randomBytes } from 'node:crypto';
import { appendFile, mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { ServerHostKeyAlgorithm } from 'ssh2';
import { toSandboxError } from '../../../support/errors/convert.ts';
import { matchesPatterns } from '../config/patterns.ts';
import type { Settings } from '../config/settings.ts';
import { readText } from '../config/values.ts';
import { addKey, changedKey, hostKeyRefusal, knownName, unknownKey } from './host-key-refusal.ts';
import { isTooShort } from './restrictions.ts';

interface Entry {
  readonly marker: string | undefined;
  readonly hosts: string;
  readonly type: string;
  readonly key: Buffer;
  readonly file: string;
  readonly line: number;
}

interface HostKeys {
  /** With the kinds already known first, since a server shows only one of its keys. */
  readonly algorithms: ServerHostKeyAlgorithm[];
  /** Throws unless the key is to be trusted. */
  verify(key: Buffer): Promise<void>;
}

const algorithms: ServerHostKeyAlgorithm[] = [
  'ssh-ed25519',
  'ecdsa-sha2-nistp256',
  'ecdsa-sha2-nistp384',
  'ecdsa-sha2-nistp521',
  'rsa-sha2-512',
  'rsa-sha2-256',
  'ssh-rsa',
];

async function readEntries(file: string): Promise<Entry[]> {
  return ((await readText(file)) ?? '').split('\n').flatMap((text, index) => {
    const [, marker, hosts, type, key] = /^\s*(?:(@\S+)\s+)?([^#@\s]\S*)\s+(\S+)\s+(\S+)/.exec(text) ?? [];
    return hosts && type && key
      ? [{ marker, hosts, type, key: Buffer.from(key, 'base64'), file, line: index + 1 }]
      : [];
  });
}

const hashed = (name: string, salt: string): string =>
  `|1|${salt}|${createHmac('sha1', Buffer.from(salt, 'base64')).update(name).digest('base64')}`;

const isFor = ({ hosts }: Entry, name: string): boolean =>
  hosts.startsWith('|')
    ? hosts === hashed(name, hosts.split('|')[2] ?? '')
    : matchesPatterns(hosts.toLowerCase().split(','), name);

const typeOf = (key: Buffer): string => key.toString('latin1', 4, 4 + key.readUInt32BE());

async function record({ userKnownHosts: [file], hashKnownHosts }: Settings, name: string, key: Buffer): Promise<void> {
  if (file === undefined) return;
  const hosts = hashKnownHosts ? hashed(name, randomBytes(20).toString('base64')) : name;
  const lineBreak = /[^\n]$/.test((await readText(file)) ?? '') ? '\n' : '';
  await mkdir(dirname(file), { recursive: true, mode: 0o700 })
    .then(() => appendFile(file, `${lineBreak}${hosts} ${typeOf(key)} ${key.toString('base64')}\n`, { mode: 0o600 }))
    .catch((error) => Promise.reject(toSandboxError(error, `record the host key in ${file}`)));
}

export async function readHostKeys(settings: Settings): Promise<HostKeys> {
  const { hostname, hostKeyAlias, userKnownHosts, globalKnownHosts } = settings;
  const bare = hostKeyAlias ?? hostname;
  const name = knownName(settings);
  const entries = (await Promise.all([...userKnownHosts, ...globalKnownHosts].map(readEntries))).flat();
  const related = entries.filter((entry) => isFor(entry, name) || isFor(entry, bare));
  const plain = related.filter(({ marker }) => marker === undefined);
  const own = plain.filter((entry) => isFor(entry, name));
  // Like OpenSSH, take the key that is known without a port when there is none for this port.
  const trusted = own.length > 0 ? own : plain;
  const isKnown = (algorithm: string): boolean =>
    trusted.some(({ type }) => type === algorithm.replace(/^rsa-.*/, 'ssh-rsa'));

  async function verify(key: Buffer): Promise<void> {
    const fingerprint = `SHA256:${createHash('sha256').update(key).digest('base64').replace(/=+$/, '')}`;
    const refusal = hostKeyRefusal.bind(undefined, name, typeOf(key), fingerprint);
    if (isTooShort(settings, key)) throw refusal('unknown', 'is shorter than RequiredRSASize allows');

    const revoked = related.find((entry) => entry.marker === '@revoked' && entry.key.equals(key));
    if (revoked)
      throw refusal('revoked', `is revoked on line ${revoked.line} of ${revoked.file}. Give the server a new key`);
    if (trusted.some((entry) => entry.key.equals(key))) return;
    const [old] = own;
    if (old) throw refusal('changed', changedKey(name, old.file, old.line));
    // Accepting any key would undo what the authority is there for.
    if (related.some(({ marker }) => marker === '@cert-authority'))
      throw refusal('unknown', `is not known, and only OpenSSH's client reads host certificates. ${addKey(settings)}`);
    if (!settings.acceptNewHostKey) throw refusal('unknown', unknownKey(settings));
    await record(settings, name, key);
  }

  return { algorithms: algorithms.toSorted((a, b) => Number(isKnown(b)) - Number(isKnown(a))), verify };
}

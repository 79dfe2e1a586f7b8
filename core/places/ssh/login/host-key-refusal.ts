import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { Settings } from '../config/settings.ts';

/** What known_hosts calls a host. */
export const knownName = ({ hostKeyAlias, hostname, port }: Settings): string =>
  hostKeyAlias ?? (port === 22 ? hostname : `[${hostname}]:${port}`);

export const hostKeyRefusal = (
  name: string,
  type: string,
  fingerprint: string,
  hostKey: 'unknown' | 'changed' | 'revoked',
  problem: string,
): SandboxError =>
  new SandboxError('Authentication', `The host key of ${name} (${type} ${fingerprint}) ${problem}.`, {
    details: { hostKey, fingerprint },
  });

export const changedKey = (name: string, file: string, line: number): string =>
  `differs from the one on line ${line} of ${file}. Someone may be intercepting the connection. If the server really has a new key, remove the old one: ssh-keygen -R '${name}' -f '${file}'`;

export const addKey = ({ userKnownHosts }: Settings): string =>
  `Check the fingerprint, then add the key to ${userKnownHosts[0] ?? 'a `knownHostsFile`'}`;

export const unknownKey = (settings: Settings): string =>
  `is not known. ${addKey(settings)} (connecting once with \`ssh\` does that), or set \`acceptNewHostKey\``;

import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { ensureFile } from '../../support/caller/replace-file.ts';
import { callerName, loginShell, standInName } from '../store/account.ts';
import { type JailUser, jailedHome } from './jail.ts';

/** Root's commands run as an ordinary user: programs that find themselves root try `chown`, or refuse to start. */
export function jailUser(): JailUser {
  const [uid, gid] = [process.getuid?.() ?? 0, process.getgid?.() ?? 0];
  return uid === 0 ? { name: standInName, uid: 1000, gid: 1000 } : { name: callerName(), uid, gid };
}

const lines = (...all: string[]): string => `${all.join('\n')}\n`;

/** The machine's other names are left to the gateway, so that the policy sees the name and not only its address. */
const ownHosts = (): string[] =>
  (existsSync('/etc/hosts') ? readFileSync('/etc/hosts', 'utf8') : '')
    .split('\n')
    .filter((line) => /^\s*(127\.0\.[01]\.1|0\.0\.0\.0|::1?)\s/.test(line));

/** The files of /etc that must describe the jail and not the machine, as contents by path. */
export function systemFiles({ name, uid, gid }: JailUser, home: string): Record<string, string> {
  // Java and ssh take the home from here, where a colon would end it.
  const listedHome = /[:\n]/.test(home) ? jailedHome : home;
  return {
    '/etc/passwd': lines(
      `${name}:x:${uid}:${gid}::${listedHome}:${loginShell()}`,
      'root:x:0:0:root:/root:/bin/sh',
      'nobody:x:65534:65534:nobody:/nonexistent:/bin/false',
    ),
    '/etc/group': lines(`${name}:x:${gid}:`, 'root:x:0:', 'nogroup:x:65534:'),
    '/etc/hosts': lines(
      `127.0.0.1 localhost ${hostname()}`,
      ...(existsSync('/proc/net/if_inet6') ? ['::1 localhost ip6-localhost ip6-loopback'] : []),
      ...ownHosts(),
    ),
    // Every name resolves in a jail, so a search domain would be added to each. The gateway's machine searches.
    '/etc/resolv.conf': lines('nameserver 127.0.0.1', 'search .'),
  };
}

/** Writes files that are to stand in for others into `directory`, and gives each one's path by the other's. */
export function writeStandIns(directory: string, contents: Readonly<Record<string, string>>): Record<string, string> {
  mkdirSync(directory, { recursive: true, mode: 0o700 });
  const files: Record<string, string> = {};
  for (const [path, content] of Object.entries(contents)) {
    const file = join(directory, createHash('sha256').update(content).digest('hex').slice(0, 16));
    // Another caller may be starting a jail with it, which a replacement would upset.
    ensureFile(file, content, 0o644);
    files[path] = file;
  }
  return files;
}

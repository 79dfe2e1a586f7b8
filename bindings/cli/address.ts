import { unescape as decode } from 'node:querystring';
import type { SshOptions } from '../../core/command-kit.ts';
import { usageError } from './flags.ts';

export const sshForm = 'ssh://[user@]host[:port]';

export function parseSshAddress(address: string): Pick<SshOptions, 'host' | 'port' | 'username'> {
  // No message repeats the address, which may hold a password.
  const refuse = (problem: string): Error => usageError(`--on must be written ${sshForm}. ${problem}`);
  const url = URL.parse(address);
  if (!url?.hostname || url.port === '0') throw refuse('Check the host, and that the port is from 1 to 65535.');
  if (url.password) throw refuse('It takes no password, which others could see. Use a key or an SSH agent.');
  if (url.pathname.length > 1 || url.search || url.hash) throw refuse('It takes no path. Use --directory.');
  return {
    host: decode(url.hostname).replace(/^\[(.*)\]$/, '$1'),
    port: url.port ? Number(url.port) : undefined,
    username: decode(url.username) || undefined,
  };
}

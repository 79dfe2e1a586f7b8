import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { checkAborted, SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { Destination } from './destination.ts';
import { localAccount, type Values } from './values.ts';

/** How OpenSSH prints a byte order mark, which it takes for part of a keyword. */
const byteOrderMark = '\\357\\273\\277';

/** Asks OpenSSH's client, the exact reader of its config. Gives `undefined` where there is none. */
export async function askOpenSsh(
  { host, username, port }: Destination,
  configFile: string | undefined,
  signal: AbortSignal | undefined,
): Promise<Values | undefined> {
  // OpenSSH ignores HOME, which programs set so as to stay out of the account's own files.
  const accountHome = localAccount().homedir;
  const inHome = join(homedir(), '.ssh', 'config');
  const file = configFile ?? (accountHome === homedir() ? undefined : existsSync(inHome) ? inHome : 'none');
  // Without an account it does not run at all.
  if (file === 'none' || accountHome === undefined) return undefined;

  const flags = Object.entries({ '-F': file, '-l': username, '-p': port?.toString() }).flatMap(([flag, value]) =>
    value === undefined ? [] : [flag, value],
  );
  const options = { reject: false, stdin: 'ignore', ...(signal && { cancelSignal: signal }) } as const;
  const { failed, code, stdout, stderr } = await execa('ssh', ['-G', '-T', ...flags, '--', host], options);
  checkAborted(signal);
  if (code === 'ENOENT' || (failed && (stderr.includes(byteOrderMark) || /option.*-G|option -- G/.test(stderr))))
    return undefined;
  if (failed) throw new SandboxError('InvalidInput', `Cannot read the SSH config for ${host}: ${stderr.trim()}`);

  const values: Values = new Map();
  for (const [, keyword = '', value = ''] of stdout.matchAll(/^(\S+) (.*)$/gm)) {
    // Lists of files are printed without quotes, and with the account's home in place of `~`.
    const items = keyword.endsWith('knownhostsfile') ? value.split(/ (?=[/~%])/) : [value];
    const prefix = join(accountHome, '.ssh/');
    const relative = items.map((item) => (item.startsWith(prefix) ? `~/.ssh/${item.slice(prefix.length)}` : item));
    values.set(keyword, [...(values.get(keyword) ?? []), ...relative]);
  }
  return values;
}

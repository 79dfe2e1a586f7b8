import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { checkAborted, SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { Destination } from './destination.ts';
import { localAccount, type Values } from './values.ts';

/** How OpenSSH prints a byte order mark, which it takes for part of a keyword. */
const byteOrderMark = '\\357\\273\\277';

export interface Asked {
  readonly values: Values;
  /** The arguments that name the config and the host. */
  readonly destination: readonly string[];
  /** OpenSSH ignores HOME, which programs set so as to stay out of the account's own files. */
  readonly hasOtherHome: boolean;
}

/** Asks OpenSSH's client, the exact reader of its config. Gives `undefined` where there is none. */
export async function askOpenSsh(
  { host, username, port }: Destination,
  configFile: string | undefined,
  signal: AbortSignal | undefined,
): Promise<Asked | undefined> {
  const accountHome = localAccount().homedir;
  // Without an account it does not run at all.
  if (accountHome === undefined) return undefined;
  const hasOtherHome = accountHome !== homedir();
  const inHome = join(homedir(), '.ssh', 'config');
  const file = configFile ?? (hasOtherHome ? (existsSync(inHome) ? inHome : 'none') : undefined);

  const named = { '-F': file === 'none' ? '/dev/null' : file, '-l': username, '-p': port?.toString() };
  const flags = Object.entries(named).flatMap(([flag, value]) => (value === undefined ? [] : [flag, value]));
  const destination = [...flags, '--', host];
  const options = { reject: false, stdin: 'ignore', ...(signal && { cancelSignal: signal }) } as const;
  // In batch mode, Debian's client reports a ServerAliveInterval that nobody has set.
  const { failed, code, stdout, stderr } = await execa('ssh', ['-G', '-T', '-oBatchMode=no', ...destination], options);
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
  return { values, destination, hasOtherHome };
}

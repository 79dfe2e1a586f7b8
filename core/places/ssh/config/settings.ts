import { existsSync } from 'node:fs';
import { expandHome } from '../../../support/caller/directories.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { SshOptions } from '../../../support/generated/types.ts';
import type { Destination } from './destination.ts';
import type { Asked } from './openssh.ts';
import { expandPath, expandTokens, first, tokensOf } from './values.ts';

/** How to reach one host, trust it and log in. */
export interface Settings extends Asked {
  /** Whether OpenSSH's client is there, and can read the config. */
  readonly hasOpenSsh: boolean;
  /** The options that have won over the config. */
  readonly overrides: Pick<SshOptions, 'identityFile' | 'knownHostsFile' | 'acceptNewHostKey' | 'connectTimeoutMs'>;
  readonly hostname: string;
  readonly port: number;
  readonly username: string;
  readonly proxyJump: readonly string[];
  readonly proxyCommand: string | undefined;
  readonly identityFiles: readonly string[];
  readonly identitiesOnly: boolean;
  readonly agent: string | undefined;
  readonly hostKeyAlias: string | undefined;
  /** New keys go into the first. */
  readonly userKnownHosts: readonly string[];
  readonly globalKnownHosts: readonly string[];
  readonly acceptNewHostKey: boolean;
  readonly hashKnownHosts: boolean;
  readonly connectTimeoutMs: number;
  readonly keepalive: { intervalMs: number; count: number } | undefined;
}

const usualKeys = ['id_rsa', 'id_ecdsa', 'id_ed25519'].map((name) => `~/.ssh/${name}`);

async function readValues(
  destination: Destination,
  configFile: string | undefined,
  signal: AbortSignal | undefined,
): Promise<Asked & Pick<Settings, 'hasOpenSsh'>> {
  const file = configFile && expandHome(configFile);
  if (file !== undefined && file !== 'none' && !existsSync(file))
    throw new SandboxError('InvalidInput', `The SSH config ${file} does not exist.`, {
      details: { field: 'configFile' },
    });
  const exact = await (await import('./openssh.ts')).askOpenSsh(destination, file, signal);
  if (exact) return { ...exact, hasOpenSsh: true };
  const values = await (await import('./files.ts')).readConfigFiles(destination, file, signal);
  return { values, destination: [], hasOtherHome: false, hasOpenSsh: false };
}

export async function readSettings(
  destination: Destination,
  configFile: string | undefined,
  signal?: AbortSignal,
): Promise<Settings> {
  const read = await readValues(destination, configFile, signal);
  const { values } = read;
  const tokens = tokensOf(destination, values);
  const text = (keyword: string): string | undefined =>
    /^none$/i.test(first(values, keyword) ?? '') ? undefined : first(values, keyword);
  const isOneOf = (keyword: string, ...words: string[]): boolean => words.includes(text(keyword)?.toLowerCase() ?? '');
  const paths = (keyword: string, usual: string[]): string[] =>
    (values.get(keyword) ?? usual).filter((path) => path !== 'none').map((path) => expandPath(path, tokens));

  const port = Number(tokens.p);
  if (!Number.isInteger(port) || port < 1 || port > 65_535)
    throw new SandboxError('InvalidInput', `The SSH config gives ${destination.host} the bad port "${tokens.p}".`);
  const [agent] = paths('identityagent', ['SSH_AUTH_SOCK']);
  const variable = agent === 'SSH_AUTH_SOCK' ? agent : /^\$(\w+)$/.exec(agent ?? '')?.[1];
  const [command, jumps, interval] = [text('proxycommand'), text('proxyjump'), Number(text('serveraliveinterval'))];
  return {
    ...read,
    overrides: {},
    hostname: tokens.h.toLowerCase(),
    port,
    username: tokens.r,
    proxyJump: jumps === undefined ? [] : expandTokens(jumps, tokens).split(','),
    proxyCommand: command && expandTokens(command, tokens),
    identityFiles: paths('identityfile', usualKeys),
    identitiesOnly: isOneOf('identitiesonly', 'yes', 'true'),
    agent: (variable === undefined ? agent : process.env[variable]) || undefined,
    hostKeyAlias: text('hostkeyalias')?.toLowerCase(),
    userKnownHosts: paths('userknownhostsfile', ['~/.ssh/known_hosts', '~/.ssh/known_hosts2']),
    globalKnownHosts: paths('globalknownhostsfile', ['/etc/ssh/ssh_known_hosts', '/etc/ssh/ssh_known_hosts2']),
    acceptNewHostKey: isOneOf('stricthostkeychecking', 'accept-new', 'no', 'off', 'false'),
    hashKnownHosts: isOneOf('hashknownhosts', 'yes', 'true'),
    connectTimeoutMs: (Number(text('connecttimeout')) || 30) * 1000,
    keepalive:
      interval > 0 ? { intervalMs: interval * 1000, count: Number(text('serveralivecountmax')) || 3 } : undefined,
  };
}

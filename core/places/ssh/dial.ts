import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { Slots } from '../../machine/shell/channel/slots.ts';
import { expandHome } from '../../support/caller/directories.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { SshOptions } from '../../support/generated/types.ts';
import type { Dial } from '../link/remote.ts';
import { logIn, usesOpenSsh } from './clients.ts';
import { parseDestination } from './config/destination.ts';
import { readSettings, type Settings } from './config/settings.ts';
import { borrowAfter } from './openssh/log-in.ts';
import { commandRoute, directRoute, jumpRoute, type Route, type SshRemote } from './route.ts';

const mostJumps = 8;
/** OpenSSH starts to drop connections once ten are logging in. */
const mostLogins = 6;

/** What holds for a jump host too. The account's own name, key and password are not for it. */
function forJump(options: SshOptions, host: string): SshOptions {
  const { port, username, identityFile, password, ...shared } = options;
  return { ...shared, host, ...(typeof password === 'function' && { password }) };
}

function withOptions(settings: Settings, options: SshOptions): Settings {
  const identityFile = options.identityFile && resolve(expandHome(options.identityFile));
  if (identityFile && !existsSync(identityFile))
    throw new SandboxError('Authentication', `The key file ${identityFile} does not exist. Check \`identityFile\`.`);
  return {
    ...settings,
    overrides: options,
    ...(identityFile && { identityFiles: [identityFile], identitiesOnly: true }),
    ...(options.knownHostsFile && {
      userKnownHosts: [resolve(expandHome(options.knownHostsFile))],
      globalKnownHosts: [],
    }),
    acceptNewHostKey: options.acceptNewHostKey ?? settings.acceptNewHostKey,
    connectTimeoutMs: options.connectTimeoutMs ?? settings.connectTimeoutMs,
  };
}

/** Connects as `ssh` would, reading the config afresh each time. */
export function sshDial(target: SshOptions): Dial {
  const remembered = new Map<string, string>();
  const logins = new Slots(mostLogins);

  /** `before` is the part of a ProxyJump chain that leads to this host. */
  async function reach(
    options: SshOptions,
    before: readonly string[],
    depth: number,
    signal: AbortSignal | undefined,
  ): Promise<SshRemote> {
    if (depth > mostJumps) {
      const message = `Cannot connect to ${target.host}: its ProxyJump goes in a circle, or through more than ${mostJumps} hosts. Check the SSH config.`;
      throw new SandboxError('InvalidInput', message);
    }
    const settings = withOptions(
      await readSettings(parseDestination(options.host, options), options.configFile, signal),
      options,
    );
    const jumps = before.length > 0 ? before : settings.proxyJump;
    const last = jumps.at(-1);
    let jump: SshRemote | undefined;
    try {
      if (last !== undefined) jump = await reach(forJump(options, last), jumps.slice(0, -1), depth + 1, signal);
    } catch (error) {
      if (!usesOpenSsh(settings, options)) throw error;
      return borrowAfter(error, settings);
    }

    async function route(stop: AbortSignal): Promise<Route> {
      if (jump) return jumpRoute(jump, settings, stop);
      return settings.proxyCommand ? commandRoute(settings.proxyCommand, settings) : directRoute(settings);
    }
    const { password, passphrase } = options;
    const attempt = { settings, password, passphrase, remembered, signal, route };
    return logIn(attempt, jump).catch((error) => {
      jump?.close();
      throw error;
    });
  }
  return async (signal) => {
    // The lane that may fill every slot.
    const release = await logins.take('kill', signal ?? new AbortController().signal);
    const remote = await reach(target, [], 0, signal).finally(release);
    return { ...remote, maxProcesses: target.maxSessions ?? remote.maxProcesses };
  };
}

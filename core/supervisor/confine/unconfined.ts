import { mkdirSync, mkdtempSync } from 'node:fs';
import { basename, join } from 'node:path';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { isLayered, layeredEscalation } from '../layers/namespace.ts';
import { baseEnvironment } from '../store/environment.ts';
import type { HostLauncher } from '../store/placement.ts';
import { plainHostCommand } from '../store/plain-host.ts';
import { makeShortPaths, shortPath } from '../store/short-paths.ts';
import type { StoredSandbox } from '../store/store.ts';
import { requireBubblewrap } from './availability.ts';
import { passesThrough, trustedPath } from './paths.ts';
import { writablePaths } from './walls.ts';

// An empty PATH would mean the working directory.
const pathFor = (sandbox: StoredSandbox): string => trustedPath(writablePaths(sandbox)).join(':') || '/usr/bin:/bin';

/** The host of escalated commands. Nothing that the jail can write decides which programs it runs. */
export const unconfinedLauncher = (sandbox: StoredSandbox, passed: Readonly<Record<string, string>>): HostLauncher => ({
  baseEnv(outside) {
    const fresh = (parent: string): string => {
      mkdirSync(parent, { recursive: true, mode: 0o700 });
      return mkdtempSync(join(parent, '/'));
    };
    const tmp = join(shortPath(outside, 'tmp'), basename(fresh(outside.tmp)));
    const own = { PATH: pathFor(sandbox), HOME: fresh(outside.home), TMPDIR: tmp };
    return { ...baseEnvironment(outside, passed), ...own };
  },

  reached: makeShortPaths,

  async command(outside, scratch) {
    if (passesThrough(process.execPath, writablePaths(sandbox))) {
      throw new SandboxError(
        'PermissionDenied',
        `Cannot escalate: the sandbox can write ${process.execPath}, which would run outside its jail. Use a Node that is installed elsewhere.`,
      );
    }
    const command = await plainHostCommand(outside, scratch, sandbox);
    const host = { ...command, env: { ...command.env, PATH: pathFor(sandbox) } };
    return isLayered(sandbox) ? layeredEscalation(requireBubblewrap(writablePaths(sandbox)), sandbox, host) : host;
  },
});

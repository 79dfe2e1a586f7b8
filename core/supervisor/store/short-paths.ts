import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { HostSocket } from '../../machine/host/start/socket.ts';
import { ignoring } from '../../support/errors/convert.ts';
import type { StoredSandbox } from './store.ts';

/**
 * A link to one of a sandbox's folders, for commands with no jail. It leaves room for a socket's name and has no
 * space in it, wherever the sandbox is kept.
 */
export const shortPath = ({ token }: StoredSandbox, folder: 'home' | 'tmp'): string =>
  join(new HostSocket(token).directory, folder);

/** For a sandbox whose host runs. The links go with its socket. */
export function makeShortPaths(sandbox: StoredSandbox): void {
  for (const folder of ['home', 'tmp'] as const) {
    try {
      symlinkSync(sandbox[folder], shortPath(sandbox, folder));
    } catch (error) {
      ignoring('EEXIST', 'ENOENT')(error);
    }
  }
}

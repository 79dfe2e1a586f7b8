import { join } from 'node:path';
import type { HostCommand } from '../../machine/host/start/socket.ts';
import type { StoredSandbox } from '../store/store.ts';
import { layeredFolders, layersOf } from './claims.ts';
import enter from './enter.sh.ts';
import start from './start.sh.ts';

export const isLayered = ({ record }: StoredSandbox): boolean => record.storage === 'layered';

/** Holds the root and HOME as the sandbox has them, in the namespace of its overlays alone. */
export const mergedDirectory = ({ directory }: StoredSandbox): string => join(layersOf(directory), 'merged');

/** The command that runs a script, which starts with overlay.sh, where the overlays of `owner` are. */
export const amongOverlays = (
  bubblewrap: string,
  owner: string,
  script: string,
  args: readonly string[],
  locking: 'lock' | 'no-lock' = 'no-lock',
): string[] => [...['/bin/sh', '-c', enter, 'sandbay-layers', bubblewrap, owner, locking, script], ...args];

function startedAmong(bubblewrap: string, sandbox: StoredSandbox, side: string, command: HostCommand): HostCommand {
  const words = [side, command.program, ...command.args];
  const [program = '', ...args] = amongOverlays(bubblewrap, sandbox.directory, start, words, 'lock');
  return { program, args, env: command.env };
}

export const layeredJail = (bubblewrap: string, sandbox: StoredSandbox, jail: HostCommand): HostCommand =>
  startedAmong(bubblewrap, sandbox, 'jail', jail);

/** The host of escalated commands gets the whole machine, with the merged folders at their usual paths. */
export function layeredEscalation(bubblewrap: string, sandbox: StoredSandbox, host: HostCommand): HostCommand {
  const [uid, gid] = [process.getuid?.() ?? 0, process.getgid?.() ?? 0];
  const user = uid === 0 ? ['--cap-add', 'ALL'] : ['--unshare-user', '--uid', `${uid}`, '--gid', `${gid}`];
  const folders = layeredFolders.flatMap((name) => [
    ...['--bind', join(mergedDirectory(sandbox), name), join(sandbox.directory, name)],
  ]);
  const args = [...user, '--dev-bind', '/', '/', ...folders, '--chdir', '/', '--', host.program, ...host.args];
  return startedAmong(bubblewrap, sandbox, 'escalated', { program: bubblewrap, args, env: host.env });
}

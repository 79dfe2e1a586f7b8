import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { mentionLayers } from '../../support/errors/slow-copy.ts';
import { requireBubblewrap } from '../confine/availability.ts';
import { systemDirectories } from '../confine/system.ts';
import { holdsMany } from '../store/holds-many.ts';
import { ownFolders } from '../store/store.ts';
import { copyCommand, parallelCopyCommand, requireCopyTools, runProgram } from './tools.ts';

const slowMs = 3000;

/**
 * Copies paths in one directory to the same places in another. `cp` runs in a jail that holds only those, so
 * no link leads it elsewhere, even one that is swapped in midway. There it can also read files of any mode.
 * The paths must not exist in `to` yet.
 */
export async function copyPaths(
  from: string,
  paths: readonly string[],
  to: string,
  signal: AbortSignal | undefined,
): Promise<void> {
  const bwrap = requireBubblewrap([from]);
  const jail = [
    ...[bwrap, '--unshare-all', '--unshare-user', '--die-with-parent'],
    ...['--cap-drop', 'ALL', '--cap-add', 'CAP_DAC_OVERRIDE', '--proc', '/proc', '--remount-ro', '/proc'],
    ...systemDirectories.flatMap((path) => (path === '/etc' ? [] : ['--ro-bind-try', path, path])),
    ...paths.flatMap((name) => ['--ro-bind', `${from}/${name}`, `/from/${name}`]),
    ...['--bind', to, '/to', '--chdir', '/from'],
  ];
  const command = holdsMany(paths.map((name) => `${from}/${name}`))
    ? ['--dev', '/dev', '--tmpfs', '/tmp', '--', ...parallelCopyCommand(), ...paths.map((name) => `./${name}`)]
    : ['--', ...copyCommand(), '--parents', '--', ...paths, '/to'];
  // Killed alone at its start, bubblewrap leaves a child that waits for it for ever.
  const { succeeded, complaint } = await runProgram([...jail, ...command], signal, { ownSession: true });
  if (succeeded) return;
  await requireCopyTools();
  const reason = complaint.replace(/'(\/to\/)?(\.\/)?/g, "'") || '`cp` was killed';
  const code = /No space left|quota exceeded/.test(reason) ? 'LimitExceeded' : 'Failed';
  throw new SandboxError(code, `Cannot copy the files of ${from}: ${reason}`);
}

/** Copies the root, HOME and /tmp. */
export async function copyFiles(from: string, to: string, signal: AbortSignal | undefined): Promise<void> {
  const began = performance.now();
  await copyPaths(from, ownFolders, to, signal);
  if (performance.now() - began > slowMs) mentionLayers();
}

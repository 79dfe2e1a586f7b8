import { realpath } from 'node:fs/promises';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { SandboxRecord } from '../../support/generated/types.ts';
import { requireBubblewrap } from '../confine/availability.ts';
import { copyFiles, copyPaths } from '../copies/copy-files.ts';
import { runProgram } from '../copies/tools.ts';
import { ownFolders } from '../store/store.ts';
import { shareLayers } from './claims.ts';
import { amongOverlays } from './namespace.ts';
import unstack from './unstack.sh.ts';

interface Owner extends Pick<SandboxRecord, 'storage'> {
  readonly directory: string;
}

/** Copies a paused sandbox or a snapshot. Only a snapshot can have another storage than its copy. */
export async function copyStored(from: Owner, to: Owner, signal: AbortSignal | undefined): Promise<void> {
  if (to.storage) {
    await shareLayers(from.directory, to.directory);
    // A full copy may have hard links between its folders, through which a write would later reach a layer.
    for (const together of from.storage ? [ownFolders] : ownFolders.map((name) => [name]))
      await copyPaths(from.directory, together, to.directory, signal);
    return;
  }
  if (!from.storage) return copyFiles(from.directory, to.directory, signal);
  const [source, target] = await Promise.all([realpath(from.directory), realpath(to.directory)]);
  const command = amongOverlays(requireBubblewrap([]), source, unstack, [target]);
  const { succeeded, complaint } = await runProgram(command, signal);
  if (succeeded) return copyPaths(source, ['tmp'], target, signal);
  const code = /No space left|quota exceeded/.test(complaint) ? 'LimitExceeded' : 'Failed';
  throw new SandboxError(code, `Cannot copy the layers of ${source}: ${complaint || '`cp` was killed'}`);
}

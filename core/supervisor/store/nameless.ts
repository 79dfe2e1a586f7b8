import { existsSync } from 'node:fs';
import { mkdir, readlink, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { runtimeDirectory } from '../../machine/host/start/runtime-directory.ts';
import { HostSocket } from '../../machine/host/start/socket.ts';
import { attempt } from '../../support/errors/result.ts';
import type { SandboxRecord } from '../../support/generated/types.ts';
import type { Ending } from '../../support/seam/driver.ts';
import { isDamage, jailSign, readRecord, updateRecord } from './record.ts';
import { removeDirectory } from './removal.ts';
import { stopHost } from './stop-host.ts';
import { directoryNames } from './store.ts';

// Sandboxes whose record is damaged, and that have no spare: those of the first release had none.

export const wasJail = (directory: string): boolean => existsSync(join(directory, jailSign));

/** A directory of the user's own may hold some other `sandbox.json`. */
export const isNameless = async (directory: string, error: unknown): Promise<boolean> =>
  isDamage(error) && (await directoryNames(directory)).some((name) => name === 'home' || name === 'tmp');

/** With the nonce lost, the proof is the link from a host's sockets to its sandbox. */
async function stopHosts(directory: string): Promise<void> {
  const real = await realpath(directory);
  for (const token of await directoryNames(runtimeDirectory()))
    if ((await readlink(new HostSocket(token).ownerLink).catch(() => undefined)) === real) await stopHost({ token });
}

export const namelessEnding = (directory: string): Ending => ({
  stop: () => attempt(() => stopHosts(directory), `stop ${directory}`),
  destroy: () => attempt(() => stopHosts(directory).then(() => removeDirectory(directory)), `remove ${directory}`),
});

/** Gives it a new record, unless another caller just has. The `root` that it may have wrapped is not known. */
export async function adopt(directory: string, record: SandboxRecord): Promise<void> {
  await stopHosts(directory);
  await mkdir(join(directory, 'workspace'), { recursive: true, mode: 0o700 });
  await updateRecord(directory, async () => (await readRecord(directory).catch(() => undefined)) ?? record);
}

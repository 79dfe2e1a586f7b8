import { mkdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ignoring } from '../../errors/convert.ts';

/** An update takes milliseconds, so a lock this old was left by a process that died. */
const abandonedMs = 10_000;

/** Lets one process at a time change a sandbox's record, so that none undoes another's change. */
export async function withRecordLock<T>(directory: string, work: () => Promise<T>): Promise<T> {
  const lock = join(directory, '.record-lock');
  const release = (): Promise<void> => rm(lock, { recursive: true, force: true });
  while (!(await mkdir(lock).then(() => true, ignoring('EEXIST')))) {
    const held = await stat(lock).catch(ignoring('ENOENT'));
    if (held && Math.abs(Date.now() - held.mtimeMs) > abandonedMs) await release();
    else await sleep(5);
  }
  return work().finally(release);
}

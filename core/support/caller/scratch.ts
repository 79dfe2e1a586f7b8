import { lstat, mkdtemp, readdir, utimes } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { removeAll } from '../remove-all.ts';
import { hasExited, pidSpace } from './pids.ts';

export interface Scratch {
  readonly path: string;
  readonly remove: () => Promise<void>;
}

const touchEveryMs = 60_000;
const abandonedMs = 24 * 60 * 60_000;
const named = /^sandbay-[a-z]+-([0-9a-f]{20})-(\d+)-\w{6}$/;
const inUse = new Set<string>();

async function isAbandoned(path: string, space: string, pid: number): Promise<boolean> {
  const stats = await lstat(path);
  if (inUse.has(path) || !stats.isDirectory() || stats.uid !== process.getuid?.()) return false;
  // A pid says nothing after a reboot or in another container, and a restarted container may give us the same one.
  if (space === pidSpace() && pid !== process.pid) return hasExited(pid);
  return Date.now() - stats.mtimeMs > abandonedMs;
}

/** Removes what dead processes left. Another caller may be doing the same, so nothing here fails. */
export async function clearScratch(parent: string): Promise<void> {
  for (const name of await readdir(parent).catch(() => [])) {
    const [, space, pid] = named.exec(name) ?? [];
    const path = join(parent, name);
    if (space && (await isAbandoned(path, space, Number(pid)).catch(() => false)))
      await removeAll(path).catch(() => {});
  }
}

/** A private directory that is named for its process, so that a later call can remove it after a kill. */
export async function makeScratch(purpose: string, parent: string = tmpdir()): Promise<Scratch> {
  await clearScratch(parent);
  const path = await mkdtemp(join(parent, `sandbay-${purpose}-${pidSpace()}-${process.pid}-`));
  inUse.add(path);
  const touching = setInterval(() => utimes(path, new Date(), new Date()).catch(() => {}), touchEveryMs).unref();
  const remove = (): Promise<void> => {
    clearInterval(touching);
    inUse.delete(path);
    return removeAll(path);
  };
  return { path, remove };
}

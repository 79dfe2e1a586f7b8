import { existsSync, lstatSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { preparedPrefix } from '../../workspace/template/place.ts';
import { entriesOf } from '../store/paths.ts';
import type { StoredSandbox } from '../store/store.ts';
import type { LayeredFolder } from './claims.ts';
import { ignoredIn } from './ignored.ts';

/** A smaller directory is copied. So it can still be renamed, as can those above it, and small changes add no layer. */
const large = { entries: 500, bytes: 8 * 2 ** 20 };

function isLarge(directory: string): boolean {
  const pending = [directory];
  let [entries, bytes] = [0, 0];
  for (const parent of pending) {
    for (const entry of entriesOf(parent)) {
      const path = join(parent, entry.name);
      if (entry.isDirectory()) pending.push(path);
      else bytes += lstatSync(path, { throwIfNoEntry: false })?.size ?? 0;
      entries += 1;
      if (entries >= large.entries || bytes >= large.bytes) return true;
    }
  }
  return false;
}

const holds = (directory: string, name: string): boolean => existsSync(join(directory, name));

/** Outside any repository, these are what one would ignore. */
const isInstalled = (path: string): boolean =>
  basename(path) === 'node_modules' || holds(path, 'pyvenv.cfg') || holds(path, 'CACHEDIR.TAG');

/** A write to a file that has another name in a layer would reach everyone who has that layer. */
function hasLinksElsewhere(files: readonly string[]): boolean {
  const unseen = new Map<bigint, bigint>();
  for (const file of files) {
    const { ino, nlink } = lstatSync(file, { bigint: true });
    unseen.set(ino, (unseen.get(ino) ?? nlink) - 1n);
  }
  return [...unseen.values()].some((count) => count > 0n);
}

async function search(bubblewrap: string, sandbox: StoredSandbox, folder: LayeredFolder): Promise<string[]> {
  const top = join(sandbox.directory, folder);
  const shared: string[] = [];
  const ownFiles: string[] = [];

  async function visit(directory: string, around: ReadonlySet<string> | undefined): Promise<void> {
    await setImmediate();
    const entries = readdirSync(directory, { withFileTypes: true });
    const has = (name: string): boolean => entries.some((entry) => entry.name === name);
    const found = folder === 'workspace' && has('.git') ? await ignoredIn(bubblewrap, sandbox, directory) : undefined;
    const ignored = found ? new Set(found.map((path) => join(directory, path))) : around;
    // A session will move these files, which in a layer would mean copying them one by one.
    const isParked = (path: string): boolean => path.startsWith(join(sandbox.root, preparedPrefix));
    const isCandidate = (path: string): boolean =>
      folder === 'home' ||
      (basename(path) === 'objects' && has('HEAD') && has('refs')) ||
      ((ignored ? ignored.has(path) : isInstalled(path)) && !holds(path, '.git'));
    for (const entry of entries) {
      const path = join(directory, entry.name);
      // An overlay notes what was deleted with devices, which are links to one another.
      if (entry.isCharacterDevice()) continue;
      if (!entry.isDirectory()) ownFiles.push(path);
      else if (isCandidate(path) && !isParked(path) && isLarge(path)) shared.push(path.slice(top.length + 1));
      else await visit(path, ignored);
    }
  }

  await visit(top, undefined);
  return shared.length === 0 || hasLinksElsewhere(ownFiles) ? [] : shared;
}

/**
 * The directories above a folder's layers that can become another layer, relative to it. Nothing may be writing.
 * Gives none if a file cannot be looked at, since that might be a link into one of them.
 */
export const shareable = (bubblewrap: string, sandbox: StoredSandbox, folder: LayeredFolder): Promise<string[]> =>
  search(bubblewrap, sandbox, folder).catch(() => []);

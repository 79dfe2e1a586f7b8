import { isUtf8 } from 'node:buffer';
import { type Dirent, lstatSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { StoredSandbox } from '../store/store.ts';
import type { LayeredFolder } from './claims.ts';
import { ignoredIn } from './ignored.ts';

/** A smaller directory is copied. So it can still be renamed, as can those above it, and small changes add no layer. */
const large = { entries: 500, bytes: 8 * 2 ** 20 };

/** Paths are bytes here. As text, a name that is not UTF-8 would lead to another file. */
const entriesIn = (directory: Buffer): { entry: Dirent<Buffer>; path: Buffer }[] =>
  readdirSync(directory, { withFileTypes: true, encoding: 'buffer' })
    // An overlay notes what was deleted with devices, which are links to one another.
    .filter((entry) => !entry.isCharacterDevice())
    .map((entry) => ({ entry, path: Buffer.concat([directory, Buffer.from('/'), entry.name]) }));

function isLarge(directory: Buffer): boolean {
  const pending = [directory];
  let [entries, bytes] = [0, 0];
  for (const parent of pending) {
    for (const { entry, path } of entriesIn(parent)) {
      if (entry.isDirectory()) pending.push(path);
      else bytes += lstatSync(path).size;
      entries += 1;
      if (entries >= large.entries || bytes >= large.bytes) return true;
    }
  }
  return false;
}

/** A link is not followed, since it may lead out of the jail. */
const holds = (directory: string, name: string): boolean =>
  lstatSync(join(directory, name), { throwIfNoEntry: false }) !== undefined;

/** Outside any repository, these are what one would ignore. */
const isInstalled = (path: string): boolean =>
  basename(path) === 'node_modules' || holds(path, 'pyvenv.cfg') || holds(path, 'CACHEDIR.TAG');

/** A write to a file that has another name in a layer would reach everyone who has that layer. */
function hasLinksElsewhere(files: readonly Buffer[]): boolean {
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
  const ownFiles: Buffer[] = [];

  // A session claims a prepared checkout by renaming these, which a layer in them would prevent.
  const isParked = (path: string): boolean => path.startsWith(join(sandbox.root, '.sandbay/prepared/'));

  async function visit(bytes: Buffer, around: ReadonlySet<string> | undefined): Promise<void> {
    await setImmediate();
    const [directory, entries] = [bytes.toString(), entriesIn(bytes)];
    const has = (name: string): boolean => entries.some(({ entry }) => entry.name.toString() === name);
    const found = folder === 'workspace' && has('.git') ? await ignoredIn(bubblewrap, sandbox, directory) : undefined;
    const ignored = found ? new Set(found.map((path) => join(directory, path))) : around;
    const isCandidate = (path: string): boolean =>
      !isParked(path) &&
      (folder === 'home' ||
        (basename(path) === 'objects' && has('HEAD') && has('refs')) ||
        ((ignored ? ignored.has(path) : isInstalled(path)) && !holds(path, '.git')));
    for (const { entry, path } of entries) {
      if (!entry.isDirectory()) ownFiles.push(path);
      // Only text can be an argument of freeze.sh.
      else if (isUtf8(path) && isCandidate(`${path}`) && isLarge(path)) shared.push(`${path}`.slice(top.length + 1));
      else await visit(path, ignored);
    }
  }

  await visit(Buffer.from(top), undefined);
  return shared.length === 0 || hasLinksElsewhere(ownFiles) ? [] : shared;
}

/**
 * The directories above a folder's layers that can become another layer, relative to it. Nothing may be writing.
 * Gives none if a file cannot be looked at, since that might be a link into one of them.
 */
export const shareable = (bubblewrap: string, sandbox: StoredSandbox, folder: LayeredFolder): Promise<string[]> =>
  search(bubblewrap, sandbox, folder).catch(() => []);

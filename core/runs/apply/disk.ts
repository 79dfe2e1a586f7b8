import type { Stats } from 'node:fs';
import {
  chmod,
  lstat,
  mkdir,
  readdir,
  readFile,
  readlink,
  rename,
  rm,
  rmdir,
  symlink,
  unlink,
  writeFile,
} from 'node:fs/promises';
import { posix } from 'node:path';
import { ignoring } from '../../support/errors/convert.ts';
import { type Name, nameOf, within } from './site.ts';

export interface File {
  /** For a link, its target. */
  readonly content: Buffer;
  readonly isLink: boolean;
  readonly isExecutable: boolean;
  /** Absent for a new file, which gets them from the umask. */
  readonly permissions?: number;
}

/** A directory or a device has the name, or `at`, a folder of its path, is a file or a link. */
export interface Obstacle {
  readonly at: Name;
}

export const isFile = (found: File | Obstacle | undefined): found is File => found !== undefined && 'content' in found;

const statOf = (top: string, name: Name): Promise<Stats | undefined> =>
  lstat(within(top, name)).catch(ignoring('ENOENT'));

/** From the top down. */
const foldersOf = (name: Name): Name[] => [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index));

/** It follows no link, so every write that follows a look stays in the working tree. */
export async function look(top: string, name: Name): Promise<File | Obstacle | undefined> {
  for (const folder of foldersOf(name)) {
    const found = await statOf(top, folder);
    if (!found) return undefined;
    if (!found.isDirectory()) return { at: folder };
  }
  const [path, found] = [within(top, name), await statOf(top, name)];
  if (!found) return undefined;
  if (found.isSymbolicLink()) return { content: await readlink(path, 'buffer'), isLink: true, isExecutable: false };
  if (!found.isFile()) return { at: name };
  const permissions = found.mode & 0o777;
  return { content: await readFile(path), isLink: false, isExecutable: (permissions & 0o100) !== 0, permissions };
}

const makeFolder = (top: string, name: Name): Promise<unknown> =>
  mkdir(within(top, posix.dirname(name)), { recursive: true });

/** A kill leaves the old file or the new one, and the next write to the folder clears what else it left. */
export async function put(
  top: string,
  name: Name,
  { content, isLink, isExecutable, permissions }: File,
): Promise<void> {
  const temporary = within(top, `${posix.dirname(name)}/.sandbay-apply.tmp`);
  await makeFolder(top, name);
  await rm(temporary, { force: true });
  try {
    if (isLink) await symlink(content, temporary);
    else {
      const isNew = permissions === undefined;
      const mode = permissions ?? (isExecutable ? 0o777 : 0o666);
      // The user's uncommitted lines may have no other copy, so they are on the disk before the old file goes.
      await writeFile(temporary, content, { mode, flag: 'wx', flush: !isNew });
      const flipped = isExecutable ? mode | ((mode & 0o444) >> 2) : mode & 0o666;
      if (!isNew) await chmod(temporary, isExecutable === ((mode & 0o100) !== 0) ? mode : flipped);
    }
    await rename(temporary, within(top, name));
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
}

/** As git does, it spares the folder that the user is in. */
async function pruneFolders(top: string, name: Name): Promise<void> {
  for (const folder of foldersOf(name).reverse()) {
    if (`${nameOf(top)}/${folder}` === nameOf(process.cwd())) return;
    if (await rmdir(within(top, folder)).catch(() => true)) return;
  }
}

export async function remove(top: string, name: Name): Promise<void> {
  await unlink(within(top, name));
  await pruneFolders(top, name);
}

export async function move(top: string, from: Name, to: Name): Promise<void> {
  await makeFolder(top, to);
  await rename(within(top, from), within(top, to));
  await pruneFolders(top, from);
}

/** Whether the two names are one entry, on a file system that ignores case or the form of accents. */
export async function isOneEntry(top: string, a: Name, b: Name): Promise<boolean> {
  const [first, second] = await Promise.all([statOf(top, a), statOf(top, b)]);
  if (!first || first.ino !== second?.ino || first.dev !== second.dev) return false;
  if (first.nlink === 1) return true;
  const listed = await readdir(within(top, posix.dirname(a)), 'latin1');
  return posix.dirname(a) === posix.dirname(b) && ![a, b].every((name) => listed.includes(posix.basename(name)));
}

/** Writes the agent's file under a free name, with a suffix on the part `at` of its path. Gives that name. */
export async function putBeside(top: string, name: Name, at: Name, file: File): Promise<Name> {
  for (let count = 1; ; count += 1) {
    const other = `${at}~agent${count > 1 ? count : ''}${name.slice(at.length)}`;
    const found = await look(top, other);
    if (!found) await put(top, other, file);
    if (!found || (isFile(found) && found.content.equals(file.content))) return other;
  }
}

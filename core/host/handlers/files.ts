import type { Dirent, Stats } from 'node:fs';
import * as fs from 'node:fs/promises';
import type { Handlers } from '../../generated/host-dispatch.ts';
import type { FileStat, FileType, SetAttributesInput } from '../../generated/types.ts';
import { onPath, under } from './paths.ts';
import { readAsStream, readWhole } from './read.ts';
import { watchPath } from './watch.ts';
import { writeFile } from './write.ts';

function typeOf(entry: Stats | Dirent): FileType {
  if (entry.isFile()) return 'file';
  if (entry.isDirectory()) return 'directory';
  if (entry.isSymbolicLink()) return 'symlink';
  if (entry.isFIFO()) return 'fifo';
  if (entry.isSocket()) return 'socket';
  return entry.isBlockDevice() ? 'blockDevice' : 'characterDevice';
}

function describe(stats: Stats): FileStat {
  const { size, mode, uid, gid, atimeMs, mtimeMs } = stats;
  return { type: typeOf(stats), size, mode, uid, gid, atimeMs, mtimeMs };
}

async function setAttributes(path: string, { mode, uid, gid, atimeMs, mtimeMs }: SetAttributesInput): Promise<void> {
  const old = await fs.stat(path);
  if (uid !== undefined || gid !== undefined) await fs.chown(path, uid ?? -1, gid ?? -1);
  if (mode !== undefined) await fs.chmod(path, mode);
  if (atimeMs === undefined && mtimeMs === undefined) return;
  // As text, since Node takes a negative number for the present.
  await fs.utimes(path, String((atimeMs ?? old.atimeMs) / 1000), String((mtimeMs ?? old.mtimeMs) / 1000));
}

export function fileHandlers(root: string) {
  const at =
    <Input extends { path: string }, Output>(verb: string, work: (path: string, input: Input) => Promise<Output>) =>
    (input: Input): Promise<Output> =>
      onPath(verb, under(root, input.path), (path) => work(path, input));

  return {
    readFile: at('read', readWhole),
    readStream: at('read', readAsStream),
    writeFile: at('write', writeFile),
    stat: at('stat', async (path, { follow = true }) => describe(await (follow ? fs.stat(path) : fs.lstat(path)))),
    listDirectory: at('list', async (path) =>
      (await fs.readdir(path, { withFileTypes: true }))
        .map((entry) => ({ name: entry.name, type: typeOf(entry) }))
        .sort((a, b) => (a.name < b.name ? -1 : 1)),
    ),
    makeDirectory: at('create', async (path, { recursive = false, mode }) => {
      await fs.mkdir(path, { recursive, mode });
    }),
    remove: at('remove', (path, { recursive = false, force = false }) => fs.rm(path, { recursive, force })),
    rename: ({ from, to }) =>
      onPath(`move ${under(root, from)} to`, under(root, to), (path) => fs.rename(under(root, from), path)),
    symlink: at('create the link', (path, { target }) => fs.symlink(target, path)),
    hardLink: at('create the link', (path, { target }) => fs.link(under(root, target), path)),
    readLink: at('read the link', (path) => fs.readlink(path)),
    realpath: at('resolve', (path) => fs.realpath(path)),
    setAttributes: at('change', setAttributes),
    watchChanges: at('watch', async (path, { recursive = false }) => watchPath(path, recursive)),
  } satisfies Partial<Handlers>;
}

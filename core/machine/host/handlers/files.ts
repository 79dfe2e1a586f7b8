import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs/promises';
import { errnoOf } from '../../../support/errors/convert.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { MakeTemporaryInput, RemoveInput, SetAttributesInput } from '../../../support/generated/types.ts';
import { under } from '../../../support/paths.ts';
import { removeAll } from '../../../support/remove-all.ts';
import type { Handlers } from '../generated/dispatch.ts';
import { copy } from './copy.ts';
import { describe, list } from './describe.ts';
import { readLines } from './lines.ts';
import { onPath } from './paths.ts';
import { readAsStream, readWhole } from './read.ts';
import { watchPath } from './watch.ts';
import { writeFile } from './write.ts';

async function setAttributes(path: string, input: SetAttributesInput): Promise<void> {
  const { size, mode, uid, gid, atimeMs, mtimeMs } = input;
  if (size !== undefined) await fs.truncate(path, size);
  const old = await fs.stat(path);
  if (uid !== undefined || gid !== undefined) await fs.chown(path, uid ?? -1, gid ?? -1);
  if (mode !== undefined) await fs.chmod(path, mode);
  if (atimeMs === undefined && mtimeMs === undefined) return;
  // As text, since Node takes a negative number for the present.
  await fs.utimes(path, String((atimeMs ?? old.atimeMs) / 1000), String((mtimeMs ?? old.mtimeMs) / 1000));
}

async function remove(path: string, { recursive = false, force = false, emptyDirectory }: RemoveInput): Promise<void> {
  // With a slash at its end, a link would be followed and its target emptied.
  const entry = path.replace(/(?<=[^/])\/+$/, '');
  await fs.rm(entry, { force }).catch((error) => {
    if (errnoOf(error) !== 'ERR_FS_EISDIR') throw error;
    if (recursive) return removeAll(entry);
    if (emptyDirectory) return fs.rmdir(path);
    const message = `Cannot remove ${path}: it is a directory. Set \`recursive\` to remove it with all that it holds.`;
    throw new SandboxError('IsDirectory', message, { details: { errno: 'EISDIR' } });
  });
}

async function move(from: string, to: string): Promise<void> {
  await fs.rename(from, to).catch(async (error) => {
    const errno = errnoOf(error);
    const refuse = (code: 'NotFound' | 'Failed', why: string): SandboxError =>
      new SandboxError(code, `Cannot move ${from} to ${to}: ${why}.`, { details: { errno } });
    if (errno === 'EXDEV') throw refuse('Failed', 'they are on different file systems. Run `mv` instead');
    if (errno !== 'ENOENT') throw error;
    const source = await fs.lstat(from).catch(() => undefined);
    throw refuse('NotFound', source ? 'the destination’s directory does not exist' : 'the source does not exist');
  });
}

async function makeTemporary(parent: string, { prefix = '', file, suffix = '' }: MakeTemporaryInput): Promise<string> {
  const directory = await fs.mkdtemp(`${parent.replace(/\/+$/, '')}/${prefix}`);
  if (!file) return directory;
  const path = `${directory}/${randomBytes(6).toString('hex')}${suffix}`;
  await fs.writeFile(path, '', { flag: 'wx' }).catch(async (error) => {
    await fs.rmdir(directory);
    throw error;
  });
  return path;
}

export function fileHandlers(root: string, temporaryDirectory: () => string | undefined) {
  const at =
    <Input extends { path: string }, Output>(verb: string, work: (path: string, input: Input) => Promise<Output>) =>
    (input: Input): Promise<Output> =>
      onPath(verb, under(root, input.path), (path) => work(path, input));

  return {
    readFile: at('read', readWhole),
    readStream: at('read', readAsStream),
    readLines: at('read', readLines),
    writeFile: at('write', writeFile),
    stat: at('stat', async (path, { follow = true }) =>
      describe(await (follow ? fs.stat : fs.lstat)(path, { bigint: true })),
    ),
    checkAccess: at('access', (path, { read, write }) =>
      fs.access(path, (read ? fs.constants.R_OK : 0) | (write ? fs.constants.W_OK : 0)),
    ),
    listDirectory: at('list', list),
    makeTemporary: (input) =>
      onPath('create a directory in', under(root, input.directory ?? (temporaryDirectory() || '/tmp')), (path) =>
        makeTemporary(path, input),
      ),
    copy: (input) =>
      onPath(`copy ${under(root, input.from)} to`, under(root, input.to), (path) =>
        copy(under(root, input.from), path, input),
      ),
    makeDirectory: at('create', async (path, { recursive = false, mode }) => {
      await fs.mkdir(path, { recursive, mode });
    }),
    remove: at('remove', remove),
    rename: ({ from, to }) =>
      onPath(`move ${under(root, from)} to`, under(root, to), (path) => move(under(root, from), path)),
    symlink: at('create the link', (path, { target }) => fs.symlink(target, path)),
    hardLink: at('create the link', (path, { target }) => fs.link(under(root, target), path)),
    readLink: at('read the link', (path) => fs.readlink(path)),
    realpath: at('resolve', (path) => fs.realpath(path)),
    setAttributes: at('change', setAttributes),
    watchChanges: at('watch', async (path, { recursive = false }) => watchPath(path, recursive)),
  } satisfies Partial<Handlers>;
}

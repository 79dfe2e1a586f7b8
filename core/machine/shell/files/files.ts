import type * as types from '../../../support/generated/types.ts';
import { under } from '../../../support/paths.ts';
import { newToken } from '../channel/records.ts';
import type { Runner } from '../channel/runner.ts';
import { list, stat } from './describe.ts';
import { fileTool, flag } from './prelude.ts';
import { readFile, readLines, readStream } from './read.ts';
import * as scripts from './scripts.ts';
import { writeFile } from './write.ts';

type Abortable = { readonly signal?: AbortSignal | undefined };

// With a slash at its end, a link would be followed.
const bare = (path: string): string => path.replace(/(?<=[^/])\/+$/, '');
const time = (ms: number | undefined): string => (ms === undefined ? '' : new Date(ms).toISOString().slice(0, -1));

export function fileCalls(runner: Runner, root: string, temporaryDirectory: string | undefined) {
  const at =
    <Input extends { path: string }, Output>(work: (runner: Runner, path: string, input: Input) => Promise<Output>) =>
    (input: Input): Promise<Output> =>
      work(runner, under(root, input.path), input);
  const ask = (verb: string, input: Abortable & { path: string }, script: string, ...args: (string | number)[]) =>
    fileTool(runner, `${verb} ${under(root, input.path)}`, input, script, under(root, input.path), ...args);
  const act = async (...call: Parameters<typeof ask>): Promise<void> => void (await ask(...call));
  const carry = async (verb: string, input: types.RenameInput, script: string, ...args: string[]): Promise<void> => {
    const [from, to] = [bare(under(root, input.from)), bare(under(root, input.to))];
    await fileTool(runner, `${verb} ${from} to ${to}`, input, script, from, to, ...args);
  };

  return {
    readFile: at(readFile),
    readStream: at(readStream),
    readLines: at(readLines),
    writeFile: at(writeFile),
    stat: at(stat),
    listDirectory: at(list),
    checkAccess: (input: types.CheckAccessInput) =>
      act('access', input, scripts.checkAccess, flag(input.read), flag(input.write)),
    makeDirectory: (input: types.MakeDirectoryInput) =>
      act('create', input, scripts.makeDirectory, flag(input.recursive), input.mode ?? 0o777),
    makeTemporary: async (input: types.MakeTemporaryInput = {}): Promise<string> => {
      const { prefix = '', suffix = '', file, signal } = input;
      const usual = { action: 'find TMPDIR', script: 'printf %s "$TMPDIR"', signal };
      const parent = under(root, input.directory ?? ((temporaryDirectory ?? (await runner.run(usual))) || '/tmp'));
      const path = `${parent.replace(/\/+$/, '')}/${prefix}${newToken().slice(0, 12)}`;
      const name = file ? newToken().slice(0, 12) + suffix : '';
      await act('create', { path, signal }, scripts.makeTemporary, name);
      return file ? `${path}/${name}` : path;
    },
    copy: (input: types.CopyInput) =>
      carry(
        'copy',
        input,
        scripts.copy,
        ...[input.recursive, input.overwrite ?? true, input.preserveTimestamps].map(flag),
      ),
    rename: (input: types.RenameInput) => carry('move', input, scripts.rename),
    remove: ({ path, signal, recursive, force, emptyDirectory }: types.RemoveInput) =>
      act('remove', { path: bare(path), signal }, scripts.remove, ...[recursive, force, emptyDirectory].map(flag)),
    symlink: (input: types.SymlinkInput) => act('create the link', input, scripts.symlink, input.target),
    hardLink: (input: types.HardLinkInput) =>
      act('create the link', input, scripts.hardLink, under(root, input.target)),
    readLink: (input: types.ReadLinkInput) => ask('read the link', input, scripts.readLink),
    realpath: (input: types.RealpathInput) => ask('resolve', input, scripts.realpath),
    setAttributes: (input: types.SetAttributesInput) => {
      const { size = '', uid = '', gid, mode, atimeMs, mtimeMs } = input;
      const owner = gid === undefined ? uid : `${uid}:${gid}`;
      // With fewer than five digits, GNU's `chmod` keeps a directory's set-id bits.
      const bits = mode === undefined ? '' : (mode & 0o7777).toString(8).padStart(5, '0');
      return act('change', input, scripts.setAttributes, size, owner, bits, time(atimeMs), time(mtimeMs));
    },
  };
}

import type * as types from '../../../support/generated/types.ts';
import { under } from '../../../support/paths.ts';
import { newToken } from '../channel/records.ts';
import type { Runner } from '../channel/runner.ts';
import { flag } from '../quote.ts';
import { list, stat } from './describe.ts';
import { readFile, readLines, readStream } from './read.ts';
import checkAccess from './scripts/check-access.sh.ts';
import copy from './scripts/copy.sh.ts';
import hardLink from './scripts/hard-link.sh.ts';
import makeDirectory from './scripts/make-directory.sh.ts';
import makeTemporary from './scripts/make-temporary.sh.ts';
import prelude from './scripts/prelude.sh.ts';
import realpath from './scripts/realpath.sh.ts';
import remove from './scripts/remove.sh.ts';
import rename from './scripts/rename.sh.ts';
import setAttributes from './scripts/set-attributes.sh.ts';
import { writeFile } from './write.ts';

type Abortable = { readonly signal?: AbortSignal | undefined };

// `ln` would put the link inside a directory that is at the path.
const symlink = `${prelude}! present "$1" || refuse 'file exists'; ln -s -- "$2" "$1"`;
const readLink = `${prelude}need_entry "$1"; [ -h "$1" ] || refuse 'invalid argument, as it is not a link'; readlink -n "$1"`;

// With a slash at its end, a link would be followed.
const bare = (path: string): string => path.replace(/(?<=[^/])\/+$/, '');
const time = (ms: number | undefined): string => (ms === undefined ? '' : new Date(ms).toISOString().slice(0, -1));

export function fileCalls(runner: Runner, root: string, temporaryDirectory: string | undefined) {
  const at =
    <Input extends { path: string }, Output>(work: (runner: Runner, path: string, input: Input) => Promise<Output>) =>
    (input: Input): Promise<Output> =>
      work(runner, under(root, input.path), input);
  const ask = (verb: string, input: Abortable & { path: string }, script: string, ...args: (string | number)[]) => {
    const path = under(root, input.path);
    return runner.run({ action: `${verb} ${path}`, script, args: [path, ...args], signal: input.signal });
  };
  const act = async (...call: Parameters<typeof ask>): Promise<void> => void (await ask(...call));
  const carry = async (verb: string, input: types.RenameInput, script: string, ...args: string[]): Promise<void> => {
    const [from, to] = [bare(under(root, input.from)), bare(under(root, input.to))];
    await runner.run({ action: `${verb} ${from} to ${to}`, script, args: [from, to, ...args], signal: input.signal });
  };

  return {
    readFile: at(readFile),
    readStream: at(readStream),
    readLines: at(readLines),
    writeFile: at(writeFile),
    stat: at(stat),
    listDirectory: at(list),
    checkAccess: (input: types.CheckAccessInput) =>
      act('access', input, checkAccess, flag(input.read), flag(input.write)),
    makeDirectory: (input: types.MakeDirectoryInput) =>
      act('create', input, makeDirectory, flag(input.recursive), input.mode ?? 0o777),
    makeTemporary: async (input: types.MakeTemporaryInput = {}): Promise<string> => {
      const { prefix = '', suffix = '', file, signal } = input;
      const usual = { action: 'find TMPDIR', script: 'printf %s "$TMPDIR"', signal };
      const parent = under(root, input.directory ?? ((temporaryDirectory ?? (await runner.run(usual))) || '/tmp'));
      const path = `${parent.replace(/\/+$/, '')}/${prefix}${newToken().slice(0, 12)}`;
      const name = file ? newToken().slice(0, 12) + suffix : '';
      await act('create', { path, signal }, makeTemporary, name);
      return file ? `${path}/${name}` : path;
    },
    copy: (input: types.CopyInput) =>
      carry('copy', input, copy, ...[input.recursive, input.overwrite ?? true, input.preserveTimestamps].map(flag)),
    rename: (input: types.RenameInput) => carry('move', input, rename),
    remove: ({ path, signal, recursive, force, emptyDirectory }: types.RemoveInput) =>
      act('remove', { path: bare(path), signal }, remove, ...[recursive, force, emptyDirectory].map(flag)),
    symlink: (input: types.SymlinkInput) => act('create the link', input, symlink, input.target),
    hardLink: (input: types.HardLinkInput) => act('create the link', input, hardLink, under(root, input.target)),
    readLink: (input: types.ReadLinkInput) => ask('read the link', input, readLink),
    realpath: (input: types.RealpathInput) => ask('resolve', input, realpath),
    setAttributes: (input: types.SetAttributesInput) => {
      const { size = '', uid = '', gid, mode, atimeMs, mtimeMs } = input;
      const owner = gid === undefined ? uid : `${uid}:${gid}`;
      // With fewer than five digits, GNU's `chmod` keeps a directory's set-id bits.
      const bits = mode === undefined ? '' : (mode & 0o7777).toString(8).padStart(5, '0');
      return act('change', input, setAttributes, size, owner, bits, time(atimeMs), time(mtimeMs));
    },
  };
}

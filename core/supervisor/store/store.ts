import { createHash } from 'node:crypto';
import { lstat, mkdir, readdir, realpath, rename } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { logsFolder } from '../../machine/host/processes/logs.ts';
import { flush, flushFileSystem, makeDirectoryDurably } from '../../support/caller/durable.ts';
import { errnoOf, ignoring } from '../../support/errors/convert.ts';
import { destroyed } from '../../support/errors/endings.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { SandboxRecord } from '../../support/generated/types.ts';
import { makeStacks } from '../layers/claims.ts';
import { furnishHome } from '../toolchains/home.ts';
import { readRecord, updateRecord, withChange, writeRecord } from './record.ts';
import { removeTree } from './remove-tree.ts';

/** A sandbox on this machine's disk. */
export interface StoredSandbox {
  readonly record: SandboxRecord;
  readonly directory: string;
  readonly root: string;
  readonly home: string;
  readonly tmp: string;
  /** Names its socket and marks its processes. A copy of the directory, or a namesake, has another. */
  readonly token: string;
}

/** `directory` is a real path. */
export const layOut = (directory: string, record: SandboxRecord): StoredSandbox => ({
  record,
  directory,
  root: record.root ?? posix.join(directory, 'workspace'),
  home: posix.join(directory, 'home'),
  tmp: posix.join(directory, 'tmp'),
  token: createHash('sha256').update(`${directory}\0${record.nonce}`).digest('hex').slice(0, 20),
});

/** The sandbox as its escalated commands have it: the same root, and all else apart from the jail's. */
export const unconfinedSide = (sandbox: StoredSandbox): StoredSandbox => ({
  ...layOut(posix.join(sandbox.directory, 'unconfined'), sandbox.record),
  root: sandbox.root,
});

export const locate = async (path: string, record: SandboxRecord): Promise<StoredSandbox> =>
  layOut(await realpath(path), record);

/** Apart from its own folders, so that no copy of the sandbox has them. */
export const logsOf = ({ directory }: Pick<StoredSandbox, 'directory'>): string => posix.join(directory, logsFolder);

/** What holds the files of a sandbox that wraps no directory. */
export const ownFolders: readonly string[] = ['workspace', 'home', 'tmp'];

export const stagingDirectory = (store: string, name: string): string => join(store, `.new-${name}`);

const taken = (path: string): SandboxError =>
  new SandboxError('AlreadyExists', `${path} already exists. Resume it, or choose another id.`);

export async function requireFree(store: string, name: string): Promise<void> {
  if (await lstat(join(store, name)).catch(ignoring('ENOENT'))) throw taken(join(store, name));
}

interface Making {
  /** Its directory's name. Default: its id. */
  readonly name?: string;
  /** Supplies its folders. Default: new ones. */
  readonly fill?: (staging: string) => Promise<void>;
  /** The new folders. Default: its HOME, its `tmp` and, unless it wraps one, its root. */
  readonly folders?: readonly string[];
  /** Leaves a new HOME empty, without the caller's toolchains. */
  readonly bareHome?: boolean | undefined;
}

/** The sandbox appears whole or not at all, and of two that race for an id one fails. */
export async function createSandbox(
  store: string,
  record: SandboxRecord,
  { name = record.id, fill, bareHome, folders = record.root === undefined ? ownFolders : ['home', 'tmp'] }: Making = {},
): Promise<StoredSandbox> {
  const path = join(store, name);
  // A rename would replace an empty directory, which may be the user's.
  await requireFree(store, name);
  const staging = stagingDirectory(store, record.nonce);
  try {
    await makeDirectoryDurably(store);
    await mkdir(staging, { recursive: true, mode: 0o700 });
    if (fill) await fill(staging);
    else {
      for (const folder of folders) await mkdir(join(staging, folder), { mode: 0o700 });
      if (record.storage) await makeStacks(staging);
      if (!bareHome && folders.includes('home')) await furnishHome(join(staging, 'home'));
    }
    const files = await writeRecord(staging, record);
    if (fill) await flushFileSystem(staging);
    else await Promise.all([...files, ...folders.map((folder) => join(staging, folder)), staging].map(flush));
    await rename(staging, path);
  } catch (error) {
    await removeTree(staging).catch(ignoring('ENOENT', 'ENOTDIR'));
    throw errnoOf(error) === 'ENOTEMPTY' || errnoOf(error) === 'EEXIST' ? taken(path) : error;
  }
  await flush(store);
  return locate(path, record);
}

export async function findSandbox(store: string, id: string): Promise<StoredSandbox | undefined> {
  const record = await readRecord(join(store, id));
  // The ids differ where file names ignore case, and in a directory that someone copied.
  return record?.id === id ? locate(join(store, id), record).catch(ignoring('ENOENT')) : undefined;
}

/** Gives `undefined` once the sandbox is destroyed, even if another has taken its id since. */
export async function currentRecord(sandbox: StoredSandbox): Promise<SandboxRecord | undefined> {
  const record = await readRecord(sandbox.directory);
  return record?.nonce === sandbox.record.nonce ? record : undefined;
}

export async function requireRecord(sandbox: StoredSandbox): Promise<SandboxRecord> {
  const record = await currentRecord(sandbox);
  if (record === undefined) throw destroyed(sandbox.record.id);
  return record;
}

/** Where the sandbox was destroyed meanwhile, the error says that, and not what became of the write. */
export function changeRecord(sandbox: StoredSandbox, change: Partial<SandboxRecord>): Promise<SandboxRecord> {
  const changed = async (): Promise<SandboxRecord> => withChange(await requireRecord(sandbox), change);
  return updateRecord(sandbox.directory, changed).catch(async (error) => {
    await requireRecord(sandbox);
    throw error;
  });
}

export async function directoryNames(store: string): Promise<string[]> {
  const entries = (await readdir(store, { withFileTypes: true }).catch(ignoring('ENOENT'))) ?? [];
  return entries.flatMap((entry) => (entry.isDirectory() ? entry.name : [])).sort();
}

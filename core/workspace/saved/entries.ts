import { randomBytes } from 'node:crypto';
import { readdir, readFile, rename, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { limits } from '../../../spec/limits.ts';
import { stateDirectory } from '../../support/caller/directories.ts';
import { ignoring } from '../../support/errors/convert.ts';
import { savedRecord } from '../../support/generated/checks.ts';
import type { SavedRecord, SavedWork } from '../../support/generated/types.ts';
import { safeName } from '../../support/safe-name.ts';
import { passes } from '../../support/validation/is.ts';

/*
 * <state>/saved/<id>.<milliseconds>-<random>/
 *   saved.json                    the record
 *   <n>.patch, <n>.ignored.patch  for the session of that number; beside.patch for the files outside checkouts
 *   <n>.base.pack                 a git pack of its base, if that was a snapshot of a working tree
 *   <n>.instance                  tells the session from others of the same ids
 *   <n>.read                      its modification time is when that session's work was first read
 * <state>/saved/.<random>/        half written or half removed
 */
export const savedDirectory = (): string => join(stateDirectory(), 'saved');

const allApplied = (): string => join(stateDirectory(), 'applied-v1');

/** Where `apply` remembers what it has brought of one session: see runs/apply/memory.ts. */
export const appliedDirectory = (id: string, instance: string): string =>
  join(allApplied(), safeName(`${id} ${instance}`));

/** Only the readable start of a name tells whose it is, so this may be true of a sandbox with a like id. */
export async function mayBeApplied(id: string): Promise<boolean> {
  const start = safeName(id).replace(/-?\w+$/, '');
  return (await readdir(allApplied()).catch(() => [])).some((name) => name.startsWith(start));
}

export async function forgetApplied(id: string, instances: readonly string[]): Promise<void> {
  for (const instance of instances) await rm(appliedDirectory(id, instance), { recursive: true, force: true });
}

/** Saved work, as far as its name tells. */
export interface Entry {
  readonly name: string;
  readonly id: string;
  readonly savedAt: number;
  readonly directory: string;
}

const random = (): string => randomBytes(3).toString('hex');

export const temporaryDirectory = (): string => join(savedDirectory(), `.${random()}${random()}`);

export function newEntry(id: string): Entry {
  const savedAt = Date.now();
  const name = `${id}.${savedAt}-${random()}`;
  return { name, id, savedAt, directory: join(savedDirectory(), name) };
}

export const storedNames = async (): Promise<string[]> =>
  (await readdir(savedDirectory()).catch(ignoring('ENOENT', 'ENOTDIR'))) ?? [];

/** From the latest on. */
export const entriesAmong = (names: readonly string[]): Entry[] =>
  names
    .flatMap((name) => {
      const [, id, time] = /^([\w-]+)\.(\d{1,15})-[0-9a-f]+$/.exec(name) ?? [];
      return id ? { name, id, savedAt: Number(time), directory: join(savedDirectory(), name) } : [];
    })
    .sort((a, b) => b.savedAt - a.savedAt);

const none = { saved: [], unsaved: [] };

/** Where the record is damaged, the patches still say which sessions there were. They then go by their numbers. */
async function readRecord(directory: string): Promise<SavedRecord> {
  const record: unknown = await readFile(join(directory, 'saved.json'), 'utf8')
    .then(JSON.parse)
    .catch(() => undefined);
  if (passes(savedRecord, record)) return record;
  const patches = (await readdir(directory)).filter((name) => /^\d+\.patch$/.test(name));
  const sessions = patches.map((_, at) => ({ sessionId: `${at}`, closed: false, bases: {}, ignored: none }));
  return { format: 1, sessions, beside: none };
}

/** Work with no session counts as that of session 0. */
export const readMark = (directory: string, session: number): string => join(directory, `${session}.read`);

export const instanceOf = async ({ name, directory }: Entry, session: number): Promise<string> =>
  (await readFile(join(directory, `${session}.instance`), 'utf8').catch(ignoring('ENOENT'))) ?? `${name} ${session}`;

/** Absent while some of the work is unread. */
async function expiryOf({ directory, savedAt }: Entry, sessions: number): Promise<number | undefined> {
  let latest = savedAt;
  for (let session = 0; session < Math.max(sessions, 1); session += 1) {
    const mark = await stat(readMark(directory, session)).catch(ignoring('ENOENT'));
    if (!mark) return undefined;
    latest = Math.max(latest, mark.mtimeMs);
  }
  return latest + limits.savedPatchMs;
}

export async function describe(entry: Entry): Promise<SavedWork> {
  const { name, id, savedAt, directory } = entry;
  const { sessions, beside } = await readRecord(directory);
  const sized = sessions.map(async (session, at) => ({
    ...session,
    patchBytes: (await stat(join(directory, `${at}.patch`))).size,
  }));
  const [withSizes, expiry] = await Promise.all([Promise.all(sized), expiryOf(entry, sessions.length)]);
  return {
    name,
    id,
    savedAt: new Date(savedAt).toISOString(),
    ...(expiry !== undefined && { expiresAt: new Date(expiry).toISOString() }),
    sessions: withSizes,
    beside,
  };
}

/** Removes saved work whose sandbox is gone, and so what is remembered of applying it. */
export async function forgetEntry(entry: Entry): Promise<void> {
  const { sessions } = await readRecord(entry.directory);
  const instances = await Promise.all(sessions.map((_, at) => instanceOf(entry, at)));
  await removeEntry(entry);
  await forgetApplied(entry.id, instances);
}

/** Moved first, so that nobody finds half of it. */
export async function removeEntry({ directory }: Entry): Promise<void> {
  const doomed = temporaryDirectory();
  await rename(directory, doomed);
  await rm(doomed, { recursive: true, force: true });
}

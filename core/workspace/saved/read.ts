import { createReadStream, existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { SavedReadInput, SavedWork } from '../../support/generated/types.ts';
import { chooseSession } from '../choose-session.ts';
import type { PatchSink } from '../sink.ts';
import { describe, type Entry, entriesAmong, readMark, storedNames } from './entries.ts';

export const findEntry = async (idOrName: string): Promise<Entry | undefined> =>
  entriesAmong(await storedNames()).find(({ id, name }) => id === idOrName || name === idOrName);

async function* contentOf(paths: readonly string[]): AsyncGenerator<Uint8Array> {
  for (const path of paths) yield* createReadStream(path);
}

/** The session that is meant. Work may have none. */
export function savedSession(work: SavedWork, sessionId?: string): SavedWork['sessions'][number] | undefined {
  const open = work.sessions.filter(({ closed }) => !closed);
  const isBare = work.sessions.length === 0 && sessionId === undefined;
  return isBare ? undefined : chooseSession(work.id, open, work.sessions, sessionId);
}

/** Streams saved work to `write`. It counts as read once that has succeeded, and has had all there is. */
export async function deliverSaved(
  entry: Entry,
  { sessionId, all }: Pick<SavedReadInput, 'sessionId' | 'all'>,
  write: PatchSink,
): Promise<SavedWork> {
  const work = await describe(entry);
  const chosen = savedSession(work, sessionId);
  const at = chosen ? work.sessions.indexOf(chosen) : 0;
  const inEntry = (name: string): string => join(entry.directory, name);
  const extras = [`${at}.ignored.patch`, 'beside.patch'].map(inEntry).filter((path) => existsSync(path));
  await write(contentOf([...(chosen ? [inEntry(`${at}.patch`)] : []), ...(all ? extras : [])]));
  if (all || extras.length === 0) await markRead(entry, at);
  return work;
}

/** Without the mark the work is only kept for longer, so a failure is none of the reader's concern. */
export const markRead = ({ directory }: Entry, session: number): Promise<void> =>
  writeFile(readMark(directory, session), '', { flag: 'wx' }).catch(() => {});

import { randomUUID } from 'node:crypto';
import { open, readdir, readFile, rename, unlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ignoring, messageOf } from '../../errors/convert.ts';
import { SandboxError } from '../../errors/sandbox-error.ts';
import { sandboxRecord } from '../../generated/checks.ts';
import type { SandboxRecord } from '../../generated/types.ts';
import { checked } from '../../validation/explain.ts';

export const recordFormat = 1;

const recordPath = (directory: string): string => join(directory, 'sandbox.json');

export const recordText = (record: SandboxRecord): string => `${JSON.stringify(record, null, 2)}\n`;

export function parseRecord(bytes: Uint8Array, path: string): SandboxRecord {
  try {
    const record = JSON.parse(new TextDecoder().decode(bytes));
    if (record?.format > recordFormat) {
      throw new SandboxError(
        'Unsupported',
        `${path} has format ${record.format}, from a newer Sandbay. Upgrade to open it.`,
      );
    }
    return checked(sandboxRecord, record, 'its content');
  } catch (cause) {
    if (SandboxError.isInstance(cause)) throw cause;
    throw new SandboxError('Failed', `${path} is damaged: ${messageOf(cause)}. Mend it, or remove its directory.`, {
      cause,
    });
  }
}

/** Gives `undefined` where there is no sandbox. */
export async function readRecord(directory: string): Promise<SandboxRecord | undefined> {
  const bytes = await readFile(recordPath(directory)).catch(ignoring('ENOENT', 'ENOTDIR'));
  return bytes && parseRecord(bytes, recordPath(directory));
}

/** For a directory that nobody else knows of yet. */
export const writeRecord = (directory: string, record: SandboxRecord): Promise<void> =>
  writeFile(recordPath(directory), recordText(record), { mode: 0o600 });

/** Names of variables are only ever added, so two callers that each add one keep both. */
export const withChange = (record: SandboxRecord, change: Partial<SandboxRecord>): SandboxRecord => ({
  ...record,
  ...change,
  envNames: [...new Set([...record.envNames, ...(change.envNames ?? [])])],
});

/**
 * An update makes a draft, removes all other drafts, reads the record, and renames its draft onto it. Of two that
 * overlap, at least one loses its draft and starts again. There is no lock, so one that is killed or paused
 * holds nobody up, and cannot bring back what it read.
 */
export const draftPrefix = '.draft-';

/** Tries until `update` gives a record, with random pauses that let rivals through. */
export async function untilUpdated(update: () => Promise<SandboxRecord | undefined>): Promise<SandboxRecord> {
  for (let round = 1; ; round += 1) {
    const record = await update();
    if (record) return record;
    await sleep(Math.random() * Math.min(2 ** round * 4, 4000));
  }
}

/** `next` reads the record, and gives what is to replace it. It runs again if another update came between. */
export const updateRecord = (directory: string, next: () => Promise<SandboxRecord>): Promise<SandboxRecord> =>
  untilUpdated(async () => {
    const draft = join(directory, `${draftPrefix}${randomUUID()}`);
    const file = await open(draft, 'wx', 0o600);
    try {
      const drafts = (await readdir(directory)).filter((name) => name.startsWith(draftPrefix));
      for (const other of drafts.map((name) => join(directory, name))) if (other !== draft) await discard(other);
      const record = await next();
      await file.writeFile(recordText(record));
      await file.close();
      return await rename(draft, recordPath(directory)).then(() => record, ignoring('ENOENT'));
    } catch (error) {
      await Promise.all([file.close(), discard(draft)]);
      throw error;
    }
  });

const discard = (draft: string): Promise<void> => unlink(draft).catch(ignoring('ENOENT'));

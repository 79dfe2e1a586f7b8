import { randomUUID } from 'node:crypto';
import { open, readdir, readFile, rename, unlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { widened } from '../../gateway/widen.ts';
import { flush } from '../../support/caller/durable.ts';
import { ignoring, messageOf } from '../../support/errors/convert.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { sandboxRecord } from '../../support/generated/checks.ts';
import type { SandboxRecord, SandboxSummary } from '../../support/generated/types.ts';
import { checked } from '../../support/validation/explain.ts';

export const recordFormat = 1;

/** What a record of a layered sandbox or snapshot has. An earlier Sandbay refuses it, and so misses no file. */
export const layeredFormat = { format: 2, storage: 'layered' } as const;

/** What a record names as its provider where that has put it in a jail. So nothing that knows of no jail opens it. */
export const jailedName = (provider: string): string => `${provider}({isolate: true})`;

export const recordPath = (directory: string): string => join(directory, 'sandbox.json');

/** The record as it was at the sandbox's creation. It is read only when `sandbox.json` is damaged. */
export const spareName = '.spare.json';

/** An empty directory that every jail gets as it starts. It tells what a sandbox was when no record does. */
export const jailSign = '.jailed';

/** What a sandbox has once its own settings are lost. It has no network, and `prune` passes it over. */
export const safestSettings = { ports: [], envNames: [], prepared: true, kept: true, network: undefined };

export const isDamage = (error: unknown): boolean =>
  SandboxError.isInstance(error) && error.details.damaged !== undefined;

export const recordText = (record: SandboxRecord): string => `${JSON.stringify(record, null, 2)}\n`;

function parse(bytes: Uint8Array, path: string): SandboxRecord {
  try {
    const record = JSON.parse(new TextDecoder().decode(bytes));
    if (record?.format > layeredFormat.format) {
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
      details: { damaged: path },
    });
  }
}

export async function parseRecord(
  bytes: Uint8Array,
  path: string,
  readSpare: () => Promise<Uint8Array>,
): Promise<SandboxRecord> {
  try {
    return parse(bytes, path);
  } catch (error) {
    if (!isDamage(error)) throw error;
    return readSpare()
      .then((spare) => ({ ...parse(spare, path), ...safestSettings }))
      .catch(() => Promise.reject(error));
  }
}

/** Gives `undefined` where there is no sandbox. */
export async function readRecord(
  directory: string,
  read: (path: string) => Promise<Uint8Array> = readFile,
): Promise<SandboxRecord | undefined> {
  const bytes = await read(recordPath(directory)).catch(ignoring('ENOENT', 'ENOTDIR'));
  return bytes && parseRecord(bytes, recordPath(directory), () => readFile(join(directory, spareName)));
}

/** For a directory that nobody else knows of yet. Gives the files, which are not flushed. */
export async function writeRecord(directory: string, record: SandboxRecord): Promise<string[]> {
  const paths = [recordPath(directory), join(directory, spareName)];
  await Promise.all(paths.map((path) => writeFile(path, recordText(record), { mode: 0o600 })));
  return paths;
}

/** A file system's clock is coarser than the one that gave `createdAt`. */
export const usedAtOf = (createdAt: string, usedMs = 0): string =>
  new Date(Math.max(usedMs, Date.parse(createdAt) || 0)).toISOString();

export function summaryOf(
  record: SandboxRecord,
  root: string,
  running: boolean,
  usedMs: number | undefined,
): SandboxSummary {
  const { id, prepared, createdAt, labels, plan, activity, change } = record;
  const status = running ? 'running' : 'stopped';
  const notes = { ...(plan && { plan }), ...(activity && { activity }), ...(change && { change }) };
  const usedAt = usedAtOf(createdAt, usedMs);
  return { id, status: prepared ? status : 'preparing', root, createdAt, usedAt, ...(labels && { labels }), ...notes };
}

/** Names of variables and admitted hosts are only ever added, so two callers that each add one keep both. */
export const withChange = (record: SandboxRecord, change: Partial<SandboxRecord>): SandboxRecord => ({
  ...record,
  ...change,
  ...(change.admitted && {
    admitted: [...new Set([...(record.admitted ?? []), ...change.admitted])],
    network: widened(record.network, change.admitted),
  }),
  ...(change.prepared && { preparer: undefined }),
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
      await file.sync();
      await file.close();
      const written = await rename(draft, recordPath(directory)).then(() => record, ignoring('ENOENT'));
      if (written) await flush(directory);
      return written;
    } catch (error) {
      await Promise.all([file.close(), discard(draft)]);
      throw error;
    }
  });

const discard = (draft: string): Promise<void> => unlink(draft).catch(ignoring('ENOENT'));

import { randomUUID } from 'node:crypto';
import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ignoring, messageOf } from '../../errors/convert.ts';
import { SandboxError } from '../../errors/sandbox-error.ts';
import { sandboxRecord } from '../../generated/checks.ts';
import type { SandboxRecord } from '../../generated/types.ts';
import { checked } from '../../validation/explain.ts';

import { withRecordLock } from './record-lock.ts';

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

export async function writeRecord(directory: string, record: SandboxRecord): Promise<void> {
  const temporary = join(directory, `.${randomUUID()}.tmp`);
  try {
    await writeFile(temporary, recordText(record), { mode: 0o600 });
    await rename(temporary, recordPath(directory));
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
}

/** `next` reads the record, and gives what is to replace it. No other update comes between the two. */
export const updateRecord = (directory: string, next: () => Promise<SandboxRecord>): Promise<SandboxRecord> =>
  withRecordLock(directory, async () => {
    const record = await next();
    await writeRecord(directory, record);
    return record;
  });

import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Context } from './context.ts';

/** A folder of the caller's, holding `file`. */
export async function privateFolder(t: Context): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'conformance-'));
  t.defer(() => rm(folder, { recursive: true, force: true }));
  await writeFile(join(folder, 'file'), 'private');
  return folder;
}

import { existsSync } from 'node:fs';
import { mkdir, rename } from 'node:fs/promises';
import { dirname } from 'node:path';
import { clearScratch, makeScratch } from '../../../support/caller/scratch.ts';
import { ignoring } from '../../../support/errors/convert.ts';

/** Builds a directory aside and renames it, so that of several processes one wins and none sees half. */
export async function buildOnce(path: string, build: (directory: string) => Promise<unknown>): Promise<void> {
  if (existsSync(path)) return clearScratch(dirname(path));
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  const { path: aside, remove } = await makeScratch('cache', dirname(path));
  try {
    await build(aside);
    await rename(aside, path).catch(ignoring('ENOTEMPTY', 'EEXIST'));
  } finally {
    await remove();
  }
}

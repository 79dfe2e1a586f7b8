import { readdir, rmdir, unlink } from 'node:fs/promises';
import { errnoOf, ignoring } from './errors/convert.ts';

/** Enough to keep Node's file threads busy. */
const width = 16;

/**
 * Removes a path with all that it holds, if it is there, and follows no link. Node's own `rm` starts on every
 * entry at once, which takes 2 KB of memory for each. Even when this fails, nothing is at work afterwards.
 */
export async function removeAll(top: string): Promise<void> {
  let spare = width;

  async function empty(directory: Buffer): Promise<void> {
    // A name need not be UTF-8, and Latin-1 keeps each byte.
    const names = (await readdir(directory, 'latin1').catch(ignoring('ENOENT'))) ?? [];
    const failures: unknown[] = [];
    const helpers: Promise<void>[] = [];
    async function work(): Promise<void> {
      for (let name = names.pop(); name !== undefined; name = names.pop()) {
        if (spare > 0 && names.length > 0) {
          spare -= 1;
          helpers.push(work().finally(() => (spare += 1)));
        }
        await remove(Buffer.concat([directory, Buffer.from(`/${name}`, 'latin1')])).catch((error) => {
          failures[0] ??= error;
        });
      }
    }
    await work();
    await Promise.all(helpers);
    if (failures.length > 0) throw failures[0];
  }

  async function remove(path: Buffer): Promise<void> {
    try {
      await unlink(path).catch(ignoring('ENOENT'));
    } catch (asFile) {
      await rmdir(path).catch(async (error) => {
        if (errnoOf(error) === 'ENOTDIR') throw asFile;
        if (errnoOf(error) === 'ENOENT') return;
        ignoring('ENOTEMPTY', 'EEXIST')(error);
        await empty(path);
        await rmdir(path).catch(ignoring('ENOENT'));
      });
    }
  }

  await remove(Buffer.from(top));
}

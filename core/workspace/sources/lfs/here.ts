import { mkdir, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { cacheDirectory } from '../../../support/caller/directories.ts';
import { unwrap } from '../../../support/errors/result.ts';
import { safeName } from '../../../support/safe-name.ts';
import { type Remote, redact } from '../../git/remote.ts';
import { archiveOf } from '../archive.ts';
import { commonDirectory } from '../git.ts';
import type { Revision } from '../origin.ts';
import type { Store } from '../shipment.ts';
import { withLfs } from './client.ts';
import { type Pointer, pointerText } from './pointers.ts';

export interface LfsPlaces {
  /** The server to fetch from. Default: the repository's own remote. */
  readonly remote?: Remote;
  /** A store that the repository's settings do not name. */
  readonly storage?: string;
}

const holds = async (store: string, { place, size }: Pointer): Promise<boolean> =>
  (await stat(join(store, 'objects', place)).catch(() => undefined))?.size === size;

/** Sends content from the caller's side. What the repository lacks is fetched into the cache, never into it. */
export const lfsFromCaller =
  ({ repository, commit, config }: Revision, { remote, storage }: LfsPlaces): Store['sendLfs'] =>
  async ({ sandbox }, pointers, directory) => {
    const { signal } = repository;
    const common = await commonDirectory(repository);
    const cache = join(cacheDirectory(), `${safeName(common)}.lfs`);
    const left = new Set(pointers);
    let archives = 0;
    async function sendFrom(store: string): Promise<void> {
      const places: string[] = [];
      for (const pointer of left) if ((await holds(store, pointer)) && left.delete(pointer)) places.push(pointer.place);
      if (places.length === 0) return;
      const content = archiveOf({ path: join(store, 'objects'), signal }, places);
      await unwrap(sandbox.writeFile({ path: `${directory}/${archives++}.tar`, content, signal }));
    }
    for (const store of [resolve(common, config.get('lfs.storage') ?? 'lfs'), storage ?? [], cache].flat()) {
      await sendFrom(store);
    }
    if (left.size === 0) return '';
    await mkdir(cache, { recursive: true, mode: 0o700 });
    const texts = [...left].map(pointerText);
    const { stderr } = await withLfs({ repository, commit, remote, storage: cache }, texts, (lfs) =>
      lfs(['fetch', '--include=', '--exclude=']),
    );
    await sendFrom(cache);
    return remote ? redact(remote, stderr) : stderr;
  };

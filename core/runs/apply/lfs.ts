import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { makeDirectoryDurably, writeDurably } from '../../support/caller/durable.ts';
import { ignoring } from '../../support/errors/convert.ts';
import { placeOf, pointerStart, pointerText } from '../../workspace/sources/lfs/pointers.ts';
import { ask, type Site } from './site.ts';

// git-lfs itself is never run: the agent could have told it, in `.lfsconfig`, where to connect.

export const sha256 = (content: Uint8Array): string => createHash('sha256').update(content).digest('hex');

export const pointedAt = (content: Buffer): string | undefined =>
  new RegExp(`^${pointerStart}\noid sha256:([0-9a-f]{64})\n`).exec(content.toString('latin1', 0, 200))?.[1];

const pathOf = async (site: Site, oid: string): Promise<string> =>
  join(
    resolve(site.commonDirectory, (await ask(site.real, 'config', 'lfs.storage')) ?? 'lfs'),
    'objects',
    placeOf(oid),
  );

export const storedContent = async (site: Site, oid: string): Promise<Buffer | undefined> =>
  readFile(await pathOf(site, oid)).catch(ignoring('ENOENT'));

/** Puts content in the repository's store, and gives its pointer. */
export async function storeContent(site: Site, content: Uint8Array): Promise<string> {
  const oid = sha256(content);
  const path = await pathOf(site, oid);
  await makeDirectoryDurably(dirname(path), 0o777);
  await writeDurably(path, content, 0o666);
  return pointerText({ oid, size: content.length });
}

import { buffer } from 'node:stream/consumers';
import type { Entry } from '../../workspace/publish/attributes.ts';
import type { Repository } from '../../workspace/sources/git.ts';
import { indexed, type Name, run, type Site, stream } from './site.ts';

/** A file as git stores it. Where there is none, it is `undefined`. */
export type Version = Entry | undefined;
export type Files = ReadonlyMap<Name, Entry>;

export interface Change {
  readonly from: Version;
  readonly to: Version;
}
export type Changes = ReadonlyMap<Name, Change>;

export const linkMode = '120000';
export const submoduleMode = '160000';

export const isSame = (a: Version, b: Version): boolean => a?.id === b?.id && a?.mode === b?.mode;

export const blobOf = ({ repository }: Site, id: string): Promise<Buffer> =>
  buffer(stream(repository, ['cat-file', 'blob', id]));

export async function filesIn(index: Repository): Promise<Map<Name, Entry>> {
  const entries = (await run(index, ['ls-files', '--stage', '-z'])).matchAll(/(\d+) (\w+) \d\t([^\0]+)\0/g);
  return new Map([...entries].map(([, mode = '', id = '', name = '']) => [name, { mode, id }]));
}

export async function setFiles(index: Repository, files: Iterable<readonly [Name, Entry]>): Promise<void> {
  const lines = [...files].map(([name, { mode, id }]) => `${mode} ${id}\t${name}\0`);
  await run(index, ['update-index', '-z', '--index-info'], lines.join(''));
}

export const sideOf = (changes: Changes, side: keyof Change): Files =>
  new Map([...changes].flatMap(([name, { [side]: version }]) => (version ? [[name, version] as const] : [])));

/** The new name of each file of `gone` that git finds again among `added`. */
export async function findRenames(site: Site, label: string, gone: Files, added: Files): Promise<Map<Name, Name>> {
  if (gone.size === 0 || added.size === 0) return new Map();
  const trees = [gone, added].map(async (files, at) => {
    const index = indexed(site, `${label}-${at}`);
    await setFiles(index, files);
    return run(index, ['write-tree']);
  });
  const compare = ['diff-tree', '-r', '-z', '-M', '--name-status', '--diff-filter=R', ...(await Promise.all(trees))];
  const pairs = (await run(site.repository, compare)).matchAll(/R\d+\0([^\0]+)\0([^\0]+)\0/g);
  return new Map([...pairs].map(([, from = '', to = '']) => [from, to]));
}

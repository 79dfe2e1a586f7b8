import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ignoring } from '../../support/errors/convert.ts';
import type { Entry } from '../../workspace/publish/attributes.ts';
import type { Repository } from '../../workspace/sources/git.ts';
import { pointedAt, sha256, storedContent } from './lfs.ts';
import { ask, indexed, type Name, run, type Site, shown, terminated, within } from './site.ts';
import { blobOf, type Change, type Changes, linkMode, setFiles, sideOf } from './trees.ts';
import type { Work } from './work.ts';

/** Gives a side of a change as it would stand in the working tree. `yours` is what stands there now. */
export type Contents = (side: keyof Change, name: Name, version: Entry, yours?: Buffer) => Promise<Buffer>;

/** The filter of each path that has one, by the rules of the index (`--cached`) or of the working tree. */
export async function filtersOf(
  index: Repository,
  names: Iterable<Name>,
  ...rules: string[]
): Promise<Map<Name, string>> {
  const printed = await run(index, ['check-attr', ...rules, '-z', '--stdin', 'filter'], terminated(names));
  const answers = [...printed.matchAll(/([^\0]+)\0filter\0([^\0]*)\0/g)];
  const pairs = answers.map(([, name = '', value = '']) => [name, value] as const);
  return new Map(pairs.filter(([, value]) => !['', 'set', 'unset', 'unspecified'].includes(value)));
}

/** The filters that the user has set up, less those whose command names a file that the agent wrote. */
async function usableFilters(site: Site, wanted: Iterable<string>, written: readonly Name[]): Promise<Set<string>> {
  const usable = new Set<string>();
  for (const filter of new Set(wanted)) {
    const asked = ['smudge', 'process'].map((key) => ask(site.repository, 'config', `filter.${shown(filter)}.${key}`));
    const command = (await Promise.all(asked)).join(' ');
    const words = new Set(command.split(/[\s'"/;|&=]+/));
    const isAgents = (name: Name): boolean => words.has(shown(name).replace(/^.*\//s, '').replace(/^.* /s, ''));
    if (filter !== 'lfs' && !written.some(isAgents)) usable.add(filter);
  }
  return usable;
}

/**
 * Files are merged as they stand in the working tree, so no clean filter can drop a line of the user's. A smudge
 * filter runs only where the user's index asks for it too, since `apply` never stages what the agent wrote.
 */
export async function prepareContents(site: Site, work: Work, news: Changes): Promise<Contents> {
  const [standing, staged] = await Promise.all([
    filtersOf(indexed(site, 'empty'), news.keys()),
    filtersOf(site.repository, news.keys(), '--cached'),
  ]);
  const usable = await usableFilters(site, standing.values(), [...work.changes.keys(), ...news.keys()]);
  const stored = new Set([...sideOf(work.changes, 'from').values()].map(({ id }) => id));
  const isConverted = ([name, { mode, id }]: [Name, Entry]): boolean => {
    // git would take rules from such a file in the scratch index.
    if (mode === linkMode || /(^|\/)\.gitattributes$/i.test(name)) return false;
    const filter = standing.get(name);
    // No filter runs in a sandbox, so a file that the agent made is not in its stored form.
    const isStored = work.base.has(name) || stored.has(id);
    return filter === undefined || (usable.has(filter) && staged.get(name) === filter && isStored);
  };
  await Promise.all(
    (['from', 'to'] as const).map(async (side) => {
      const index = indexed(site, side);
      await setFiles(index, [...sideOf(news, side)].filter(isConverted));
      await run(index, ['checkout-index', '--all', `--prefix=${join(site.scratch, side)}/`]);
    }),
  );
  return async (side, name, { id }, yours) => {
    const converted = readFile(within(join(site.scratch, side), name)).catch(ignoring('ENOENT', 'EISDIR', 'ENOTDIR'));
    const content = (await converted) ?? (await blobOf(site, id));
    const oid = standing.get(name) === 'lfs' || staged.get(name) === 'lfs' ? pointedAt(content) : undefined;
    if (!oid || (yours && pointedAt(yours))) return content;
    return yours && sha256(yours) === oid ? yours : ((await storedContent(site, oid)) ?? content);
  };
}

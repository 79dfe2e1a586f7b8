import { lstatSync } from 'node:fs';
import { look } from './disk.ts';
import { type Name, run, type Site, within } from './site.ts';
import { type Changes, findRenames, linkMode, sideOf } from './trees.ts';
import type { Work } from './work.ts';

/** Larger files are not read in search of one that the user has moved. */
const mostBytes = 2 ** 20;

/** git reads a quoted name, with these bytes in octal, as it is. */
const quoted = (name: Name): string =>
  `"${name.replaceAll(/["\\\n\r]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`)}"\n`;

export function renamedByAgent(site: Site, news: Changes): Promise<Map<Name, Name>> {
  const oneSided = new Map([...news].filter(([, { from, to }]) => !from || !to));
  return findRenames(site, 'agent', sideOf(oneSided, 'from'), sideOf(oneSided, 'to'));
}

/** Where the user has moved files that the agent has edited, whether or not git was told. */
export async function renamedByUser(site: Site, work: Work, news: Changes): Promise<Map<Name, Name>> {
  const missing = new Map(sideOf(news, 'from'));
  for (const name of missing.keys()) if (!news.get(name)?.to || (await look(site.top, name))) missing.delete(name);
  if (missing.size === 0) return new Map();

  const listed = await run(site.repository, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  const isCandidate = (name: Name): boolean => {
    if (work.base.has(name) || work.changes.has(name) || news.has(name)) return false;
    try {
      const found = lstatSync(within(site.top, name));
      return found.isFile() && found.size > 0 && found.size <= mostBytes;
    } catch {
      return false;
    }
  };
  const names = [...new Set(listed.split('\0'))].filter(isCandidate);
  const hash = ['hash-object', '-w', '--no-filters', '--stdin-paths'];
  const ids = (await run(site.repository, hash, names.map(quoted).join(''))).split('\n');
  const added = new Map(names.map((name, at) => [name, { mode: '100644', id: ids[at] ?? '' }]));
  return findRenames(site, 'user', new Map([...missing].filter(([, { mode }]) => mode !== linkMode)), added);
}

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { alone } from './alone.ts';
import { prepareContents } from './contents.ts';
import { isFile, look } from './disk.ts';
import { recall, startNoting } from './memory.ts';
import { mergeNews } from './merge.ts';
import { newsOf } from './news.ts';
import type { Offer } from './offer.ts';
import type { Applied } from './outcome.ts';
import { nameOf, refusal, run, type Site, shown } from './site.ts';
import { bringBack } from './sparse.ts';
import type { Changes } from './trees.ts';
import type { Work } from './work.ts';

const operations = {
  MERGE_HEAD: 'merge',
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase or `git am`',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
};

/** Going on with one of git's operations would commit the work as a part of it, and aborting would discard the work. */
export function requireQuiet({ gitDirectory }: Site): void {
  const [, operation] = Object.entries(operations).find(([file]) => existsSync(join(gitDirectory, file))) ?? [];
  if (operation) throw refusal('Unavailable', `a ${operation} is in progress. Finish or abort it, or use --branch.`);
}

async function checkPaths(site: Site, news: Changes): Promise<void> {
  // A git directory can lie in its working tree under any name.
  const closed = [site.gitDirectory, site.commonDirectory].map((path) => `${nameOf(path)}/`.toLowerCase());
  for (const name of news.keys()) {
    const path = `${nameOf(site.top)}/${name}/`.toLowerCase();
    const isClosed = (folder: string): boolean => path.startsWith(folder) && folder.length > nameOf(site.top).length;
    if (closed.some(isClosed)) throw refusal('PermissionDenied', `${shown(name)} is in the git directory.`);
  }
  const unmerged = await run(site.repository, ['ls-files', '--unmerged', '-z']);
  for (const [, name = ''] of unmerged.matchAll(/\t([^\0]+)\0/g)) {
    if (news.has(name)) throw refusal('Unavailable', `git has a conflict in ${shown(name)}. Resolve it first.`);
  }
}

/** An `apply` that was killed has never named them. */
async function withMarkers({ top }: Site, applied: Changes): Promise<string[]> {
  const paths: string[] = [];
  for (const name of applied.keys()) {
    const found = await look(top, name).catch(() => undefined);
    if (isFile(found) && found.content.includes(`${'>'.repeat(7)} agent`)) paths.push(shown(name));
  }
  return paths;
}

/** Merges what is new in the work into the user's files, and remembers it. */
export const intoWorkingTree = (
  site: Site,
  offer: Offer,
  work: Work,
  again: boolean,
): Promise<Pick<Applied, 'files' | 'conflicts' | 'unresolved' | 'appliedBefore'>> =>
  alone(site.top, async () => {
    const applied: Changes = again ? new Map() : await recall(site, offer);
    const news = await newsOf(site, work, applied);
    const earlier = { appliedBefore: applied.size > 0, unresolved: await withMarkers(site, applied) };
    if (news.size === 0) return { files: [], conflicts: [], ...earlier };
    await checkPaths(site, news);
    await bringBack(site, work, news);
    const contents = await prepareContents(site, work, news);
    const notes = await startNoting(site, offer, applied, work.changes);
    const merged = await mergeNews(site, work, news, contents, notes);
    // These need no merge, but their base may have moved.
    await notes.done([...new Set([...applied.keys(), ...work.changes.keys()])].filter((name) => !news.has(name)));
    return { ...merged, ...earlier };
  });

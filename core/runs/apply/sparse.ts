import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { prepareContents } from './contents.ts';
import { look, put } from './disk.ts';
import { type Name, run, type Site, terminated } from './site.ts';
import { type Changes, linkMode, submoduleMode } from './trees.ts';
import type { Work } from './work.ts';

/** Writes out the files of `news` that a sparse checkout has put away, so that they merge, and git sees the change. */
export async function bringBack(site: Site, work: Work, news: Changes): Promise<void> {
  const listed = await run(site.repository, ['ls-files', '-t', '--stage', '-z']);
  const away = new Map<Name, { from: undefined; to: { mode: string; id: string } }>();
  for (const [, mode = '', id = '', name = ''] of listed.matchAll(/(?<=^|\0)S (\d+) (\w+) 0\t([^\0]+)/g)) {
    if (!news.has(name) || mode === submoduleMode || (await look(site.top, name))) continue;
    away.set(name, { from: undefined, to: { mode, id } });
  }
  if (away.size === 0) return;
  const scratch = join(site.scratch, 'sparse');
  await mkdir(scratch);
  const contents = await prepareContents({ ...site, scratch }, work, new Map([...news, ...away]));
  for (const [name, { to }] of away) {
    const content = await contents('to', name, to);
    await put(site.top, name, { content, isLink: to.mode === linkMode, isExecutable: to.mode === '100755' });
  }
  await run(site.real, ['update-index', '--no-skip-worktree', '-z', '--stdin'], terminated(away.keys()));
}

import { Readable } from 'node:stream';
import { type Name, run, type Site } from './site.ts';
import { mergeText } from './text.ts';
import { blobOf, type Change, type Changes, isSame, linkMode, type Version } from './trees.ts';
import type { Work } from './work.ts';

/** The file as it was applied, carried over to a base that has moved since. That base may hold the work already. */
async function carriedOver(site: Site, { from, to }: Change, base: Version): Promise<Version> {
  if (isSame(from, base)) return to;
  if (!from || !to || !base || [from, to, base].some(({ mode }) => mode === linkMode)) return base;
  const [yours, old, agent] = await Promise.all([blobOf(site, base.id), blobOf(site, from.id), blobOf(site, to.id)]);
  const merged = await mergeText(site, { yours, base: old, agent }, true);
  if (!merged) return base;
  const id = await run(site.repository, ['hash-object', '-w', '--stdin'], Readable.from([merged.content]));
  return { mode: base.mode === from.mode ? to.mode : base.mode, id };
}

/** What the agent has done, or undone, since the last `apply`. */
export async function newsOf(site: Site, { base, changes }: Work, applied: Changes): Promise<Changes> {
  const news = new Map<Name, Change>();
  for (const name of [...new Set([...changes.keys(), ...applied.keys()])].sort()) {
    const [earlier, change] = [applied.get(name), changes.get(name)];
    const from = earlier ? await carriedOver(site, earlier, base.get(name)) : base.get(name);
    const to = change ? change.to : base.get(name);
    if (!isSame(from, to)) news.set(name, { from, to });
  }
  return news;
}

import type { Entry } from '../../workspace/publish/attributes.ts';
import type { Contents } from './contents.ts';
import { type File, isFile, isOneEntry, look, move, put, putBeside, remove } from './disk.ts';
import type { Notes } from './memory.ts';
import { renamedByAgent, renamedByUser } from './moved.ts';
import type { AppliedFile, Conflict, Merged } from './outcome.ts';
import { type Name, type Site, shown } from './site.ts';
import { mergeText, withYourEndings } from './text.ts';
import { type Changes, linkMode } from './trees.ts';
import type { Work } from './work.ts';

interface Merge extends Merged {
  readonly site: Site;
  readonly contents: Contents;
  readonly notes: Notes;
}

/** A file of the agent's side, under the name that it has there. */
interface Named extends Entry {
  readonly name: Name;
}

const nothing = Buffer.alloc(0);

async function fileOf({ contents }: Merge, side: 'from' | 'to', named: Named, yours?: File): Promise<File> {
  const content = await contents(side, named.name, named, yours?.content);
  return { content, isLink: named.mode === linkMode, isExecutable: named.mode === '100755' };
}

function isUntouched(yours: File, base: File): boolean {
  const sides = withYourEndings({ yours: yours.content, base: base.content, agent: nothing });
  return yours.isLink === base.isLink && sides.yours.equals(sides.base);
}

async function deleteFile(merge: Merge, from: Named): Promise<void> {
  const path = shown(from.name);
  const yours = await look(merge.site.top, from.name);
  if (!isFile(yours)) return;
  if (isUntouched(yours, await fileOf(merge, 'from', from, yours))) {
    await remove(merge.site.top, from.name);
    merge.files.push({ path, status: 'deleted' });
  } else merge.conflicts.push({ path, kind: 'deletedByAgent' });
}

/** Gives nothing if the two cannot be one file. */
async function combine(
  site: Site,
  yours: File,
  base: File | undefined,
  agent: File,
): Promise<{ file: File; clean: boolean } | undefined> {
  if (yours.isLink || agent.isLink || base?.isLink) {
    if (isUntouched(yours, agent) || (base && isUntouched(base, agent))) return { file: yours, clean: true };
    if (base && isUntouched(yours, base)) return { file: agent, clean: true };
    if (yours.isLink || agent.isLink) return undefined;
  }
  const { isExecutable } = agent.isExecutable === (base?.isExecutable ?? false) ? yours : agent;
  const holding = (content: Buffer, clean = true) => ({ file: { ...yours, isExecutable, content }, clean });
  const old = base && !base.isLink ? base.content : undefined;
  const sides = withYourEndings({ yours: yours.content, base: old ?? nothing, agent: agent.content });
  if (sides.yours.equals(sides.agent) || (old && sides.base.equals(sides.agent))) return holding(sides.yours);
  if (old && sides.yours.equals(sides.base)) return holding(sides.agent);
  const merged = await mergeText(site, sides);
  return merged && holding(merged.content, merged.clean);
}

/** Brings the change from `from` to `to` into the user's file at `name`. */
async function writeFile(merge: Merge, name: Name, from: Named | undefined, to: Named, moved = false): Promise<void> {
  const { site, files, conflicts } = merge;
  const path = shown(name);
  const found = await look(site.top, name);
  const yours = isFile(found) ? found : undefined;
  const agent = await fileOf(merge, 'to', to, yours);
  const conflict = (kind: Conflict['kind']): unknown => conflicts.push({ path, kind });
  const changed = (status: AppliedFile['status']): unknown => moved || files.push({ path, status });
  if (!found) {
    await put(site.top, name, agent);
    changed('added');
    if (from) conflict('deletedByUser');
    return;
  }
  const merged = yours && (await combine(site, yours, from && (await fileOf(merge, 'from', from, yours)), agent));
  if (!merged) {
    const agentPath = shown(await putBeside(site.top, name, isFile(found) ? name : found.at, agent));
    conflicts.push({ path, kind: 'beside', agentPath });
    return;
  }
  const { file, clean } = merged;
  if (!clean) conflict('markers');
  if (file.content.equals(yours.content) && file.isLink === yours.isLink && file.isExecutable === yours.isExecutable)
    return;
  if (!file.content.equals(agent.content)) await merge.notes.merging(to.name, name, file.content);
  await put(site.top, name, file);
  changed('modified');
}

/** Moves the user's file as the agent has moved its own, if the new name is free. Says whether it is there now. */
async function follow({ site: { top }, files }: Merge, from: Name, to: Name): Promise<'moved' | 'there' | 'apart'> {
  const [source, target] = [await look(top, from), await look(top, to)];
  if (!source) return !target || isFile(target) ? 'there' : 'apart';
  if (!isFile(source) || (target && !(isFile(target) && (await isOneEntry(top, from, to))))) return 'apart';
  await move(top, from, to);
  files.push({ path: shown(to), status: 'renamed', previousPath: shown(from) });
  return 'moved';
}

/** Each file is read just before it is replaced, and is noted just after. */
export async function mergeNews(
  site: Site,
  work: Work,
  news: Changes,
  contents: Contents,
  notes: Notes,
): Promise<Merged> {
  const merge: Merge = { site, contents, notes, files: [], conflicts: [] };
  const [byAgent, byUser] = await Promise.all([renamedByAgent(site, news), renamedByUser(site, work, news)]);
  const done = new Set<Name>();
  const finish = (...names: Name[]): Promise<void> => {
    for (const name of names) done.add(name);
    return notes.done(names);
  };

  // What goes comes first, since it may stand where a folder, or the same name in another case, is to be.
  for (const [name, { from, to }] of news) {
    if (!from || to || byAgent.has(name)) continue;
    await deleteFile(merge, { name, ...from });
    await finish(name);
  }
  for (const [name, newName] of byAgent) {
    const [from, to] = [news.get(name)?.from, news.get(newName)?.to];
    if (!from || !to) continue;
    const place = await follow(merge, name, newName);
    if (place === 'apart') await deleteFile(merge, { name, ...from });
    else await writeFile(merge, newName, { name, ...from }, { name: newName, ...to }, place === 'moved');
    await finish(name, ...(place === 'apart' ? [] : [newName]));
  }
  for (const [name, { from, to }] of news) {
    if (!to || done.has(name)) continue;
    await writeFile(merge, byUser.get(name) ?? name, from && { name, ...from }, { name, ...to });
    await finish(name);
  }
  return { files: merge.files, conflicts: merge.conflicts };
}

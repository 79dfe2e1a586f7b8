import { createReadStream, existsSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { hasCommit } from '../../workspace/git/exact.ts';
import { borrowing, git } from '../../workspace/sources/git.ts';
import { leftOut } from '../../workspace/step.ts';
import type { Offer } from './offer.ts';
import { ask, indexed, type Name, refusal, run, type Site, shown, within } from './site.ts';
import { type Change, type Changes, type Files, filesIn, isSame, submoduleMode } from './trees.ts';

/** The commit that the work stands on. */
export interface Start {
  readonly base: string;
  /** The user's own last commit: the base, or its parent if the base is a snapshot of a working tree. */
  readonly own: string | undefined;
}

export interface Work {
  /** The base, with the files of its submodules in their place. */
  readonly base: Files;
  readonly submodules: readonly Name[];
  readonly changes: Changes;
}

/** Takes objects from a sandbox into the scratch directory. */
export const importPack = ({ repository }: Site, pack: AsyncIterable<Uint8Array>): Promise<string> =>
  run(repository, ['index-pack', '--stdin'], pack);

/** A folder with no history is known only by the names at its top. */
async function resembles(site: Site, base: string): Promise<boolean> {
  const names = (await run(site.repository, ['ls-tree', '-z', '--name-only', base])).split('\0').slice(0, -1);
  return names.length === 0 || names.filter((name) => existsSync(within(site.top, name))).length * 2 > names.length;
}

/** Refuses a repository that the work was not made for. */
export async function findStart(site: Site, offer: Offer): Promise<Start> {
  const { base } = offer;
  if (await hasCommit(site.repository, base)) return { base, own: base };
  await offer.sendBase((pack) => importPack(site, pack));
  const commit = await ask(site.repository, 'cat-file', 'commit', base);
  const own = commit && /^tree \w+\nparent ([0-9a-f]+)\n/.exec(commit)?.[1];
  if (own ? await hasCommit(site.real, own) : commit && (await resembles(site, base))) return { base, own };
  const lacks = commit && !own ? 'the files' : `the commit ${(own ?? base).slice(0, 12)}`;
  throw refusal(
    'NotFound',
    `${site.top} lacks ${lacks} that ${offer.id} started from. Go to the repository that it was made for, or fetch there first.`,
  );
}

/** Puts the files of each submodule in its place in the index, as a patch expects. Gives the site that can read them. */
async function flatten(site: Site, files: Files, submodules: Name[]): Promise<{ site: Site; base: Files }> {
  const links = [...files].filter(([, { mode }]) => mode === submoduleMode);
  if (links.length === 0) return { site, base: files };
  let reaching = site;
  for (const [name, { id }] of links) {
    submodules.push(name);
    const path = join(site.top, shown(name));
    const locate = ['rev-parse', '--path-format=absolute', '--git-path', 'objects'];
    const objects = existsSync(join(path, '.git')) && (await git({ path, signal: undefined }, locate)).stdout;
    if (objects) reaching = { ...reaching, repository: borrowing(reaching.repository, [objects]) };
    const index = indexed(reaching, 'work');
    await run(index, ['update-index', '--force-remove', '-z', '--stdin'], `${name}\0`);
    if (await hasCommit(index, id)) await run(index, ['read-tree', `--prefix=${shown(name)}/`, id]);
  }
  return flatten(reaching, await filesIn(indexed(site, 'work')), submodules);
}

/** It may hold no more than the names of files that are too large for it. */
const holdsChanges = async (patch: string): Promise<boolean> =>
  (await text(createReadStream(patch, { end: 2 ** 16 }))).split('\n').some((line) => line && !line.startsWith(leftOut));

/** Applies the patch to its base in a scratch index, where git refuses any path that leaves the tree or enters `.git`. */
export async function readWork(given: Site, start: Start, patch: string): Promise<{ site: Site; work: Work }> {
  await run(indexed(given, 'work'), ['read-tree', start.base]);
  const submodules: Name[] = [];
  const { site, base } = await flatten(given, await filesIn(indexed(given, 'work')), submodules);
  const index = indexed(site, 'work');
  if (await holdsChanges(patch)) {
    await run(index, ['apply', '--cached', '--whitespace=nowarn'], createReadStream(patch)).catch((error: Error) => {
      const lacking = submodules.find((name) => error.message.includes(`${shown(name)}/`));
      if (lacking === undefined) throw error;
      const remedy = 'Run `git submodule update --init --recursive` first.';
      throw refusal('NotFound', `the work changes the submodule ${shown(lacking)}, which is not here. ${remedy}`);
    });
  }
  const now = await filesIn(index);
  const changes = new Map<Name, Change>();
  for (const name of new Set([...base.keys(), ...now.keys()])) {
    const [from, to] = [base.get(name), now.get(name)];
    if (to?.mode === submoduleMode) throw refusal('Unsupported', `the patch makes ${shown(name)} a submodule.`);
    if (!isSame(from, to)) changes.set(name, { from, to });
  }
  return { site, work: { base, submodules, changes } };
}

import { type Config, lines, type RunGit } from './git.ts';

export interface Ref {
  readonly name: string;
  readonly id: string;
  /** What an annotated tag points at, where only a server has the tag. */
  readonly peeled?: string | undefined;
}

/** All the branches and tags of a source. */
export interface Listing {
  readonly refs: readonly Ref[];
  /** Where each symbolic ref leads, `HEAD` among them. */
  readonly links: ReadonlyMap<string, string>;
}

/** Those that a session may get. It gets only the tags that lie in its history. */
export interface Names {
  readonly branches: readonly Ref[];
  readonly tags: readonly Ref[];
  /** Where `origin/HEAD` leads. */
  readonly originHead?: string | undefined;
  /** Whether the session must see nothing later than its own commit. */
  readonly isPinned: boolean;
}

export const noNames: Names = { branches: [], tags: [], isPinned: true };

/** In git's own order. */
export const namesFor = (ref: string): string[] => [ref, `refs/${ref}`, `refs/tags/${ref}`, `refs/heads/${ref}`];

/** It reads no object, so thousands of tags cost little. */
export async function readListing(run: RunGit): Promise<Listing> {
  const format = '--format=%(objectname) %(refname) %(symref) %(HEAD)';
  const { stdout } = await run(['for-each-ref', format, 'refs/heads', 'refs/remotes', 'refs/tags']);
  const refs: Ref[] = [];
  const links = new Map<string, string>();
  for (const line of lines(stdout)) {
    const [id = '', name = '', target, isHead] = line.split(' ');
    if (isHead === '*') links.set('HEAD', name);
    if (target) links.set(name, target);
    refs.push({ name, id });
  }
  return { refs, links };
}

function defaultBranch({ links }: Listing, config: Config, exists: (branch: string) => boolean): string | undefined {
  const heads = ['refs/remotes/origin/HEAD', ...[...links.keys()].filter((name) => name.endsWith('/HEAD'))];
  const declared = [...heads, ...(config.get('core.bare') === 'true' ? ['HEAD'] : [])].map((name) =>
    links.get(name)?.replace(/^refs\/(heads|remotes\/[^/]+)\//, ''),
  );
  const usual = [config.get('init.defaultbranch'), 'main', 'master', 'trunk', 'develop'];
  return [...declared, ...usual].find((branch) => branch !== undefined && exists(branch));
}

/** The default branch, `main`, `master` and the branch that `ref` names. Any other may be private. */
export function chooseNames(listing: Listing, ref: string, config: Config): Names {
  const { refs, links } = listing;
  const all = new Set(refs.map(({ name }) => name));
  const forms = (branch: string): string[] =>
    ['heads', 'remotes/origin', 'remotes/upstream'].map((place) => `refs/${place}/${branch}`);
  const opened = links.get(ref) ?? [...namesFor(ref), `refs/remotes/${ref}`].find((name) => all.has(name));
  const usual = [defaultBranch(listing, config, (branch) => forms(branch).some((name) => all.has(name))) ?? 'main'];
  const own = opened?.startsWith('refs/heads/') ? [opened.slice('refs/heads/'.length)] : [];
  const wanted = new Set([opened, ...[...usual, 'main', 'master', ...own].flatMap(forms)]);
  const isTag = ({ name }: Ref): boolean => name.startsWith('refs/tags/');
  // A session's own branch is below `session/`.
  const branches = refs.filter(
    (one) => !isTag(one) && wanted.has(one.name) && !/^refs\/heads\/session(\/|$)/.test(one.name),
  );
  const originHead = branches.find(({ name }) => name === links.get('refs/remotes/origin/HEAD'))?.name;
  const isPinned = !/^refs\/(heads|remotes)\//.test(opened ?? '');
  return { branches, tags: refs.filter(isTag), originHead, isPinned };
}

/** The id of each revision, or nothing where the repository lacks it. */
export async function lookUpAll(run: RunGit, revisions: readonly string[]): Promise<(string | undefined)[]> {
  if (revisions.length === 0) return [];
  const { stdout } = await run(['cat-file', '--buffer', '--batch-check=%(objectname)'], `${revisions.join('\n')}\n`);
  return lines(stdout).map((line) => (/^[0-9a-f]+$/.test(line) ? line : undefined));
}

/** Moves each branch back to the last commit that it shares with `commit`. One that shares none is left out. */
export async function cutBack(run: RunGit, branches: readonly Ref[], commit: string): Promise<Ref[]> {
  const shared = new Map<string, string>();
  for (const id of new Set(branches.map(({ id }) => id)))
    shared.set(id, (await run(['merge-base', commit, id])).stdout.trim());
  return branches.flatMap(({ name, id }) => {
    const base = shared.get(id);
    return base ? { name, id: base } : [];
  });
}

/** The tags of commits in the history of `tips`. */
export async function tagsWithin(run: RunGit, tags: readonly Ref[], tips: readonly string[]): Promise<Ref[]> {
  const commits = await lookUpAll(
    run,
    tags.map(({ id, peeled }) => `${peeled ?? id}^{commit}`),
  );
  const range = [...commits.filter(Boolean), ...tips.map((id) => `^${id}`)];
  if (range.length === tips.length) return [];
  const { exitCode, stdout, stderr } = await run(['rev-list', '--stdin'], `${range.join('\n')}\n`);
  if (exitCode !== 0) throw new Error(stderr);
  const outside = new Set([undefined, ...lines(stdout)]);
  return tags.filter((_, index) => !outside.has(commits[index]));
}

/** The content of a `packed-refs` file. Told that it is sorted, git need not read it all to find one. */
export const packedRefs = (refs: readonly Ref[]): string =>
  `# pack-refs with: sorted \n${refs
    .map(({ id, name }) => ({ key: Buffer.from(name), line: `${id} ${name}\n` }))
    .sort((one, other) => one.key.compare(other.key))
    .map(({ line }) => line)
    .join('')}`;

import { createHash } from 'node:crypto';
import { attempt, unwrap } from '../../support/errors/result.ts';
import type { HostRepositoryOptions } from '../../support/generated/types.ts';
import { terminated } from '../git/included.ts';
import type { Session } from '../layout.ts';
import lackingContent from '../scripts/lacking-content.sh.ts';
import { runStep } from '../step.ts';
import { type Config, lines, type RunGit } from './git.ts';
import { findPointers, lfsRefusal, type Pointer } from './lfs/pointers.ts';
import { chooseNames, cutBack, type Listing, lookUpAll, noNames, packedRefs, type Ref, tagsWithin } from './names.ts';
import type { Facts, Shipped, Supply } from './origin.ts';

/** A repository to ship from, on either side. */
export interface Store {
  readonly run: RunGit;
  readonly signal: AbortSignal | undefined;
  /** Fetches what these refs need, where the repository does not hold it all. */
  obtain?: ((refs: readonly Ref[]) => Promise<unknown>) | undefined;
  /** Puts a bundle of the commit and the `extra` objects at `path`, less what the `known` commits bring. */
  sendBundle(session: Session, known: readonly string[], extra: readonly string[], path: string): Promise<unknown>;
  /** Puts what it can get of the content in `directory`, as archives or under `lfs/`. Gives the reason for a lack. */
  sendLfs(session: Session, pointers: readonly Pointer[], directory: string): Promise<string>;
}

export type Choices = Pick<HostRepositoryOptions, 'ref' | 'refs' | 'lfs'>;

export const startName = (...facts: unknown[]): string =>
  createHash('sha256').update(JSON.stringify(facts)).digest('hex').slice(0, 32);

/** Who git would say wrote a commit in a repository with these settings. */
export const authorIn = (config: Config, env: NodeJS.ProcessEnv = {}): Supply['author'] => ({
  name: env.GIT_AUTHOR_NAME || config.get('author.name') || config.get('user.name'),
  email: env.GIT_AUTHOR_EMAIL || config.get('author.email') || config.get('user.email') || env.EMAIL,
});

async function shipContent(store: Store, session: Session, pointers: Pointer[], directory: string): Promise<string> {
  const { signal } = store;
  const content = terminated(pointers.flatMap(({ place, path }) => [place, path]));
  await unwrap(session.sandbox.writeFile({ path: `${directory}/pointers`, content, signal }));
  const lacking = await unwrap(runStep(session, { name: 'fetch', script: lackingContent, args: [directory], signal }));
  const byPlace = new Map(pointers.map((pointer) => [pointer.place, pointer]));
  const wanted = [...new Set(lines(lacking))].flatMap((place) => byPlace.get(place) ?? []);
  return wanted.length === 0 ? '' : store.sendLfs(session, wanted, directory);
}

/** Only `send` reads history, so a further session of the same commit and refs costs none of that. */
export function supplyFrom(store: Store, facts: Facts, listing: Listing, choices: Choices): Supply {
  const { run, signal } = store;
  const { commit, config } = facts;
  const { ref = 'HEAD', lfs = 'content' } = choices;
  const names = choices.refs === 'none' ? noNames : chooseNames(listing, ref, config);

  async function ship(session: Session, known: readonly string[], directory: string): Promise<Shipped> {
    const pointers = lfs === 'pointers' ? [] : await findPointers(run, commit);
    if (lfs === 'refuse' && pointers[0]) throw lfsRefusal(pointers[0].path, 'its `lfs` is `refuse`.');
    const lfsLack = pointers.length > 0 ? await shipContent(store, session, pointers, directory) : undefined;

    await store.obtain?.(names.branches);
    const found = await lookUpAll(
      run,
      names.branches.map(({ id }) => `${id}^{commit}`),
    );
    const present = names.branches.filter((_, index) => found[index]);
    const branches = names.isPinned ? await cutBack(run, present, commit) : present;
    const tips = [...new Set(branches.map(({ id }) => id))];
    const tags = await tagsWithin(run, names.tags, [commit, ...tips]);
    await store.obtain?.(tags);
    const content = packedRefs([...branches, ...tags]);
    await unwrap(session.sandbox.writeFile({ path: `${directory}/packed-refs`, content, signal }));
    await store.sendBundle(session, known, [...tips, ...tags.map(({ id }) => id)], `${directory}/bundle`);
    const originHead = branches.find(({ name }) => name === names.originHead)?.name;
    // From a partial clone, the files of another branch may be missing.
    return { tips: facts.partial ? [] : tips, originHead, lfsLack };
  }

  return {
    ...facts,
    start: startName(commit, facts.submodules, names, lfs),
    isPinned: names.isPinned,
    author: authorIn(config),
    lfs,
    send: (session, known, directory) => attempt(() => ship(session, known, directory), 'read the source'),
  };
}

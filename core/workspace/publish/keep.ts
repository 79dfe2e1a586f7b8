import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { ask, holds } from '../git/exact.ts';
import { rewrite } from '../git/rewrite.ts';
import { baseOf } from '../layout.ts';
import { type Carry, carrier, pathsBetween } from './carry.ts';
import type { Draft } from './draft.ts';
import { type Commit, compare, type Received } from './history.ts';
import { commitAsCaller, exact } from './tree.ts';

/** Brings `tip` to where the new commits begin, at `source`, so that none shows the user's changes as its own. */
async function groundFor(draft: Draft, carry: Carry, tip: string, source: string): Promise<string> {
  const { repository, session, start, hidesWork } = draft;
  if (!(await holds(repository, tip, start))) {
    const moved = await pathsBetween(draft, (await ask(repository, 'merge-base', tip, start)) ?? tip, start);
    return commitAsCaller(
      repository,
      await carry(tip, moved, source),
      [tip, start],
      `Merge commit ${start.slice(0, 12)}`,
    );
  }
  const base = baseOf(session);
  if (tip !== start || base === start || hidesWork) return tip;
  const tree = await carry(start, await pathsBetween(draft, start, base), base);
  return commitAsCaller(repository, tree, [start], 'Work that was uncommitted when the session began');
}

function blame(error: unknown, { id }: Commit): never {
  if (!(error instanceof SandboxError) || error.code === 'Aborted') throw error;
  const message = `${error.message}\nThat is in the agent’s commit ${id.slice(0, 12)}. Have it rewritten, or leave out \`keepCommits\`.`;
  throw new SandboxError(error.code, message, { details: { ...error.details, commit: id }, cause: error });
}

/** Adds to `tip` those of the agent's commits that it lacks, each with the files that it changed. Gives the last. */
export async function keepCommits(draft: Draft, received: Received, tip: string): Promise<string> {
  const base = baseOf(draft.session);
  const { all, fresh } = await compare(draft.repository, draft.session, received, tip);
  const [first] = fresh;
  if (!first) return tip;
  const carry = await carrier(draft, received.large);
  const [source = base] = first.parents.slice(0, 1).filter((id) => received.commits.has(id));
  const ground = await groundFor(draft, carry, tip, source);
  const kept = new Map<string, string>();
  for (const commit of all) {
    const [parent = base, ...merged] = commit.parents;
    const onto = kept.get(parent) ?? ground;
    kept.set(commit.id, onto);
    if (!fresh.has(commit)) continue;
    const paths = await pathsBetween(draft, parent, commit.id);
    const tree = await carry(onto, paths, commit.id).catch((error) => blame(error, commit));
    const others = merged.map((id) => kept.get(id) ?? ground).filter((id) => id !== ground);
    kept.set(commit.id, await rewrite(exact, draft.repository, commit.id, tree, [...new Set([onto, ...others])]));
  }
  return kept.get(received.head) ?? ground;
}

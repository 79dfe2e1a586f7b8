import { limits } from '../../../spec/limits.ts';
import { holds } from '../git/exact.ts';
import { baseOf, type Session } from '../layout.ts';
import { takeCommits, takeSnapshotBase } from '../packs.ts';
import type { Repository } from '../sources/git.ts';
import { cannotPublish, exact } from './tree.ts';

/** What the sandbox sent of the agent's commits. */
export interface Received {
  readonly head: string;
  readonly commits: ReadonlySet<string>;
  /** The files that no patch can hold. */
  readonly large: ReadonlySet<string>;
}

export interface Commit {
  readonly id: string;
  readonly parents: readonly string[];
  /** Its author, the author's date and its message, which a rebase, an update and `publish` all keep. */
  readonly identity: string;
}

/** Takes the agent's commits into the scratch directory, where git checks each object. With none, it gives nothing. */
export async function receive(
  repository: Repository,
  session: Session,
  isSnapshot: boolean,
): Promise<Received | undefined> {
  const take = (pack: AsyncIterable<Uint8Array>) => exact.run(repository, ['index-pack', '--stdin', '--strict'], pack);
  if (isSnapshot) await takeSnapshotBase(session, take);
  const head = await takeCommits(session, take);
  if (head === undefined) return undefined;
  const alone = { ...repository, env: { ...repository.env, GIT_ALTERNATE_OBJECT_DIRECTORIES: '' } };
  const listed = await exact.run(alone, ['cat-file', '--batch-all-objects', '--batch-check']);
  const objects = listed.split('\n').map((line) => line.split(' '));
  const idsOf = (found: string[][]): Set<string> => new Set(found.map(([id = '']) => id));
  return {
    head,
    commits: idsOf(objects.filter(([, type]) => type === 'commit')),
    large: idsOf(objects.filter(([, , size]) => Number(size) > limits.patchedFileBytes)),
  };
}

async function list(repository: Repository, range: string[]): Promise<Commit[]> {
  const format = ['--encoding=UTF-8', '--date=raw', '--format=%P%x00%an <%ae> %ad%n%B%x00'];
  const printed = await exact.run(repository, ['rev-list', '--reverse', '--topo-order', ...format, ...range, '--']);
  return [...printed.matchAll(/commit (\w+)\n([\w ]*)\0([^\0]*)\0/g)].map(
    ([, id = '', parents = '', identity = '']) => ({
      id,
      parents: parents.split(' ').filter(Boolean),
      identity,
    }),
  );
}

/** The agent's commits, parents first, and those of them that `tip` has in no form. */
export async function compare(
  repository: Repository,
  session: Session,
  { head, commits }: Received,
  tip: string,
): Promise<{ all: Commit[]; fresh: Set<Commit> }> {
  const base = baseOf(session);
  // What the agent has merged from elsewhere is not its own, and arrives as a change of the merge.
  const only = (await holds(repository, head, base)) ? ['--ancestry-path'] : [];
  const [own, unpublished, published] = await Promise.all([
    list(repository, [...only, head, `^${base}`]),
    exact.run(repository, ['rev-list', head, `^${base}`, `^${tip}`, '--']).then((ids) => new Set(ids.split('\n'))),
    list(repository, [tip, base, `^${head}`]),
  ]);
  const all = own.filter(({ id }) => unpublished.has(id));
  // The sandbox is not trusted to say which of the caller's commits get pushed.
  if (all.some(({ id }) => !commits.has(id))) throw cannotPublish('the agent’s history names a commit that it lacks.');
  const twins = Map.groupBy(published, ({ identity }) => identity);
  const isSnapshot = ({ identity }: Commit): boolean =>
    /^.*<snapshot@sandbay\.invalid>.*\nWorking tree\n/.test(identity);
  return { all, fresh: new Set(all.filter((commit) => !twins.get(commit.identity)?.pop() && !isSnapshot(commit))) };
}

import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { Remote } from '../../git/remote.ts';
import type { RunGit } from '../git.ts';
import { type Listing, lookUpAll, namesFor, type Ref } from '../names.ts';
import { remoteFailure } from './access.ts';

/** What a server has. */
export interface Refs {
  /** Object ids, by full ref name. What a tag points at is under its name followed by `^{}`. */
  readonly ids: ReadonlyMap<string, string>;
  /** The full name of its default branch. */
  readonly head?: string | undefined;
}

export interface Wanted {
  /** Absent for a commit that is named by its id. */
  readonly name?: string;
  /** It may be abbreviated, or be that of a tag. */
  readonly id: string;
  readonly format: string;
}

export function noSuchRef({ url }: Remote, ref: string, isEmpty = false): SandboxError {
  const message = isEmpty
    ? `The repository at ${url} has no commits yet, or no default branch. Push one, or give \`ref\`.`
    : `The repository at ${url} has no branch, tag or commit ${JSON.stringify(ref)}. Check it, or push it.`;
  return new SandboxError('NotFound', message, { details: { url, ref } });
}

export function choose(remote: Remote, { ids: refs }: Refs, ref: string): Wanted {
  const name = namesFor(ref).find((candidate) => refs.has(candidate));
  const id = refs.get(name ?? '') ?? ref.toLowerCase();
  if (!/^[0-9a-f]{4,64}$/.test(id)) throw noSuchRef(remote, ref, ref === 'HEAD');
  return { ...(name && { name }), id, format: (refs.get('HEAD') ?? id).length === 64 ? 'sha256' : 'sha1' };
}

export async function listRefs(
  run: RunGit,
  remote: Remote,
  ref: string,
  step: 'fetch' | 'publish' = 'fetch',
): Promise<Refs> {
  const patterns = ['HEAD', ...namesFor(ref), ...(step === 'fetch' ? ['refs/heads/*', 'refs/tags/*'] : [])];
  const { exitCode, stdout, stderr } = await run(['ls-remote', '--symref', '--', remote.url, ...patterns]);
  if (exitCode !== 0) throw remoteFailure(remote, step, stderr);
  const ids = new Map([...stdout.matchAll(/^(\w+)\t(.+)$/gm)].map(([, id = '', name = '']) => [name, id]));
  return { ids, head: /^ref: (\S+)\tHEAD$/m.exec(stdout)?.[1] };
}

const tracking = (name: string): string => name.replace('refs/heads/', 'refs/remotes/origin/');

/** The server's refs, as a clone of it would name them. */
export function asCloned({ ids, head }: Refs): Listing {
  const refs = [...ids].flatMap(([name, id]): Ref[] => {
    if (name.startsWith('refs/heads/')) return [name, tracking(name)].map((form) => ({ name: form, id }));
    return name.startsWith('refs/tags/') && !name.endsWith('^{}') ? [{ name, id, peeled: ids.get(`${name}^{}`) }] : [];
  });
  const links = head ? Object.entries({ HEAD: head, 'refs/remotes/origin/HEAD': tracking(head) }) : [];
  return { refs, links: new Map(links) };
}

export const quietFetch: readonly string[] = [
  ...['-c', 'core.filesRefLockTimeout=10000', '-c', 'gc.auto=0', '-c', 'maintenance.auto=false'],
  ...['fetch', '--quiet', '--no-tags', '--no-prune', '--no-write-fetch-head', '--no-recurse-submodules'],
];

/**
 * Fetches the commit unless it is there, and gives its id. It needs no lock: a ref is named after the
 * object that it points to, so callers can only agree, and git writes it once the history is whole.
 */
export async function fetchCommit(run: RunGit, remote: Remote, { id, name }: Wanted): Promise<string> {
  const commitAt = async (revision: string): Promise<string> =>
    (await run(['rev-parse', '--quiet', '--verify', `${revision}^{commit}`])).stdout.trim();
  const fetch = (...refspecs: string[]) => run([...quietFetch, '--update-shallow', '--', remote.url, ...refspecs]);
  const kept = `refs/sandbay/v1/${id}`;
  if (id.length >= 40) {
    const held = await commitAt(kept);
    if (held) return held;
    const { stderr } = await fetch(`+${id}:${kept}`);
    const fetched = await commitAt(kept);
    if (fetched) return fetched;
    if (name) throw remoteFailure(remote, 'fetch', stderr || `${name} is not a commit.`);
  }
  // No server takes a short id, and some take no id that is not a tip.
  const all = await fetch('+refs/heads/*:refs/sandbay/v1/heads/*', '+refs/tags/*:refs/sandbay/v1/tags/*');
  const commit = await commitAt(id);
  if (!commit) throw all.exitCode === 0 ? noSuchRef(remote, id) : remoteFailure(remote, 'fetch', all.stderr);
  return commit;
}

/** Fetches branches, and tags whose commits are there already. Nothing here is ever pruned, so tags need no ref. */
export async function fetchRefs(run: RunGit, remote: Remote, refs: readonly Ref[], format: string): Promise<void> {
  for (const ref of refs) if (ref.name.startsWith('refs/heads/')) await fetchCommit(run, remote, { ...ref, format });
  const annotated = refs.filter(({ peeled }) => peeled).map(({ id }) => id);
  const held = await lookUpAll(run, annotated);
  const missing = annotated.filter((_, index) => !held[index]);
  if (missing.length === 0) return;
  const { exitCode, stderr } = await run([...quietFetch, '--stdin', '--', remote.url], `${missing.join('\n')}\n`);
  if (exitCode !== 0) throw remoteFailure(remote, 'fetch', stderr);
}

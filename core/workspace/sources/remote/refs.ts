import { SandboxError } from '../../../errors/sandbox-error.ts';
import type { Remote } from '../../../git/remote.ts';
import type { RunGit } from '../lfs.ts';
import { remoteFailure } from './access.ts';

/** Object ids, by full ref name. */
export type Refs = ReadonlyMap<string, string>;

export interface Wanted {
  /** Absent for a commit that is named by its id. */
  readonly name?: string;
  /** It may be abbreviated, or be that of a tag. */
  readonly id: string;
  readonly format: string;
}

/** In git's own order. */
const namesFor = (ref: string): string[] => [ref, `refs/${ref}`, `refs/tags/${ref}`, `refs/heads/${ref}`];

export function noSuchRef({ url }: Remote, ref: string, isEmpty = false): SandboxError {
  const message = isEmpty
    ? `The repository at ${url} has no commits yet, or no default branch. Push one, or give \`ref\`.`
    : `The repository at ${url} has no branch, tag or commit ${JSON.stringify(ref)}. Check it, or push it.`;
  return new SandboxError('NotFound', message, { details: { url, ref } });
}

export function choose(remote: Remote, refs: Refs, ref: string): Wanted {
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
  const { exitCode, stdout, stderr } = await run(['ls-remote', '--', remote.url, 'HEAD', ...namesFor(ref)]);
  if (exitCode !== 0) throw remoteFailure(remote, step, stderr);
  return new Map([...stdout.matchAll(/^(\w+)\t(.+)$/gm)].map(([, id = '', name = '']) => [name, id]));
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

import { makeScratch } from '../../support/caller/scratch.ts';
import { attempt } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { overlay } from '../git/working-tree.ts';
import { callerSupply } from '../sources/caller.ts';
import type { Origin, Outlet, Supply } from '../sources/origin.ts';
import { gitWith, remoteFailure } from '../sources/remote/access.ts';
import { listRefs, noSuchRef, quietFetch } from '../sources/remote/refs.ts';
import { resolveRevision } from '../sources/revision.ts';

/** What is fetched goes to a temporary directory, so the caller's repository is only read. */
async function supplyOf({ repository, remote }: Outlet, branch: string, lfs: Origin['lfs']): Promise<Supply> {
  const { path: scratch, remove: release } = await makeScratch('update');
  try {
    const diverted = await overlay(repository, scratch);
    const aside = { ...diverted, env: { ...repository.env, ...diverted.env } };
    const [run, ref] = [gitWith(aside, remote), `refs/heads/${branch}`];
    const tip = (await listRefs(run, remote, ref)).ids.get(ref);
    if (!tip) throw noSuchRef(remote, branch);
    const fetched = await run([...quietFetch, '--', remote.url, ref]);
    if (fetched.exitCode !== 0) throw remoteFailure(remote, 'fetch', fetched.stderr);
    const revision = await resolveRevision(aside, tip);
    return { ...callerSupply(revision, { refs: [], links: new Map() }, { refs: 'none', lfs }, { remote }), release };
  } catch (error) {
    await release();
    throw error;
  }
}

/** A branch at the place that a source publishes to, as a source. */
export function publishedBranch(origin: Origin, base: string, branch: string, remote: string | undefined): Origin {
  const { outlet } = origin;
  if (!outlet) {
    const message =
      'Cannot update to a `branch`: that needs a checkout opened from `gitRepository`, `hostRepository` or `workingTree`.';
    throw new SandboxError('Unsupported', message);
  }
  return {
    name: origin.name,
    resolve: (_sandbox, signal) =>
      attempt(async () => supplyOf(await outlet(base, { remote, signal }), branch, origin.lfs)),
  };
}

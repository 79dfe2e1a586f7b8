import { unwrap } from '../../support/errors/result.ts';
import type { CheckoutPublishInput } from '../../support/generated/types.ts';
import { invalidInput } from '../../support/validation/explain.ts';
import { isBranchName } from '../git/exact.ts';
import type { Session } from '../layout.ts';
import type { Outlet } from '../sources/origin.ts';
import { gitWith, remoteFailure } from '../sources/remote/access.ts';
import { listRefs, quietFetch } from '../sources/remote/refs.ts';
import { runStep, snippet } from '../step.ts';

/** Where a branch stands on the server. */
export interface Tip {
  readonly id: string | undefined;
  /** The same, if the session published that commit or has taken it in. It has been fetched. */
  readonly ours: string | undefined;
}

export async function tipOf({ repository, remote }: Outlet, branch: string): Promise<string | undefined> {
  const ref = `refs/heads/${branch}`;
  return (await listRefs(gitWith(repository, remote), remote, ref, 'publish')).ids.get(ref);
}

export async function findTip(
  outlet: Outlet,
  session: Session,
  { branch, signal }: CheckoutPublishInput,
): Promise<Tip> {
  const { repository, remote } = outlet;
  if (!(await isBranchName(repository, branch))) {
    const expected = 'a name that git allows for a branch';
    throw invalidInput('publish', { path: ['branch'], expected, actual: branch });
  }
  const id = await tipOf(outlet, branch);
  const script = snippet('grep -xF "$1" "$private/published" 2>/dev/null || :');
  if (!id || !(await unwrap(runStep(session, { name: 'publish', script, args: [id], signal }))))
    return { id, ours: undefined };
  const fetched = await gitWith(repository, remote)([...quietFetch, '--', remote.url, `refs/heads/${branch}`]);
  if (fetched.exitCode !== 0) throw remoteFailure(remote, 'publish', fetched.stderr);
  return { id, ours: id };
}

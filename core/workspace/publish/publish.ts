import { copyFile, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { attempt, type Fallible, unwrap } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { CheckoutPublishInput, Published } from '../../support/generated/types.ts';
import { invalidInput } from '../../support/validation/explain.ts';
import { firstLeftOut, readPatch, takePatch } from '../changes.ts';
import { overlay } from '../git/working-tree.ts';
import { baseOf, type Session } from '../layout.ts';
import { git } from '../sources/git.ts';
import type { Origin, Outlet } from '../sources/origin.ts';
import { gitWith, remoteFailure } from '../sources/remote/access.ts';
import { listRefs, quietFetch } from '../sources/remote/refs.ts';
import { runStep, snippet } from '../step.ts';
import { noteHanded, standing } from '../update/handing.ts';
import { withIndex } from './attributes.ts';
import { applyFilters } from './filters.ts';
import { storeInLfs } from './lfs.ts';
import { apply, applyUncommitted, must, startOf } from './tree.ts';

const overlapping = 'the changes build on uncommitted work. Pass `uncommitted: true` to publish that too.';

const taken = (branch: string): SandboxError =>
  new SandboxError(
    'AlreadyExists',
    `Cannot publish: branch ${JSON.stringify(branch)} has commits that this session did not make, and Sandbay never forces. Choose another branch.`,
    { details: { branch } },
  );

async function push(
  { repository, remote }: Outlet,
  session: Session,
  patch: Uint8Array,
  input: CheckoutPublishInput,
  scratch: string,
): Promise<Published> {
  const { branch, message, signal } = input;
  const ref = `refs/heads/${branch}`;
  if (/^(-|refs\/|HEAD$)/.test(branch) || (await git(repository, ['check-ref-format', ref])).exitCode !== 0) {
    throw invalidInput('publish', {
      path: ['branch'],
      expected: 'a name that git allows for a branch',
      actual: branch,
    });
  }
  const large = firstLeftOut(patch);
  if (large !== undefined) {
    const why = `Cannot publish: ${JSON.stringify(large)} is too large for a patch. Remove it, or add it to .gitignore.`;
    throw new SandboxError('LimitExceeded', why);
  }
  const inSandbox = (script: string, id: string): Promise<string> =>
    unwrap(runStep(session, { name: 'publish', script: snippet(script), args: [id], signal }));
  const run = gitWith(repository, remote);
  // After an update to a published branch, only the remote has the base. Not every server takes an id.
  const fetchBase = async (): Promise<void> => {
    for (const wanted of [baseOf(session), ref])
      if ((await run([...quietFetch, '--', remote.url, wanted])).exitCode === 0) return;
  };
  const { start, snapshot } = await startOf(repository, session, fetchBase);
  await must(repository, ['read-tree', '--no-sparse-checkout', start], 'its base cannot be read.');
  if (snapshot && input.uncommitted) await applyUncommitted(repository, session, start, snapshot);
  await copyFile(join(scratch, 'index'), join(scratch, 'before'));
  await apply(repository, patch, snapshot && !input.uncommitted ? overlapping : 'the patch does not apply.');
  await applyFilters(repository, withIndex(repository, join(scratch, 'before')), scratch);
  await storeInLfs({ repository, remote }, session, start, join(scratch, 'lfs'));
  const tree = await must(repository, ['write-tree'], 'git cannot write the tree.');

  const tip = (await listRefs(run, remote, ref, 'publish')).ids.get(ref);
  const isOurs = tip && (await inSandbox('grep -xF "$1" "$private/published" 2>/dev/null || :', tip));
  if (isOurs) {
    const fetched = await run([...quietFetch, '--', remote.url, ref]);
    if (fetched.exitCode !== 0) throw remoteFailure(remote, 'publish', fetched.stderr);
  }
  const parent = isOurs ? tip : start;
  if (tree === (await must(repository, ['rev-parse', `${parent}^{tree}`], 'the branch cannot be read.'))) {
    if (isOurs) return { branch, commit: parent };
    throw new SandboxError('NotFound', 'Cannot publish: the session has no changes.');
  }
  // Without the new base as a parent, the branch would show what an update brought as its own changes.
  const hasBase = !isOurs || (await git(repository, ['merge-base', '--is-ancestor', start, parent])).exitCode === 0;
  const commitTree = ['commit-tree', '-p', parent, ...(hasBase ? [] : ['-p', start]), tree];
  const commit = await must(repository, commitTree, 'git cannot commit as you.', `${message.trimEnd()}\n`);
  // Noted first, so that a push whose answer is lost can be repeated.
  await inSandbox('echo "$1" >>"$private/published"', commit);
  await noteHanded(session, commit, signal);
  const options = ['--porcelain', '--no-follow-tags', '--recurse-submodules=no'];
  const { exitCode, stdout, stderr } = await run(['push', ...options, '--', remote.url, `${commit}:${ref}`]);
  if (exitCode === 0) return { branch, commit };
  throw stdout.includes('\t[rejected]') ? taken(branch) : remoteFailure(remote, 'publish', `${stderr}\n${stdout}`);
}

/** All that git writes on the caller's side goes to a temporary directory. The changes then count as read. */
export const publish = (origin: Origin | undefined, known: Session, input: CheckoutPublishInput): Fallible<Published> =>
  attempt(async () => {
    if (known.repositories.length > 1) {
      throw new SandboxError(
        'Unsupported',
        'Cannot publish several repositories as one. Call `publish` on each of `repositories`.',
      );
    }
    if (!origin?.outlet) {
      const message =
        'Cannot publish: that needs a checkout opened from `gitRepository`, `hostRepository` or `workingTree`. Apply `changes()` in a clone instead.';
      throw new SandboxError('Unsupported', message);
    }
    const { now: session, unresolved } = await unwrap(standing(known, input.signal));
    if (unresolved.length > 0) {
      const message = `Cannot publish: ${JSON.stringify(unresolved[0])} still has the conflict markers of an update. Resolve them first.`;
      throw new SandboxError('WorkspaceFailed', message, { details: { step: 'publish', path: unresolved[0] ?? '' } });
    }
    const { repository, remote } = await origin.outlet(baseOf(session), input);
    const scratch = await mkdtemp(join(tmpdir(), 'sandbay-publish-'));
    try {
      const diverted = await overlay(repository, scratch);
      const outlet = { remote, repository: { ...diverted, env: { ...repository.env, ...diverted.env } } };
      return await unwrap(
        takePatch(
          session,
          (path) =>
            readPatch(session.sandbox, path, input.signal).andThen((patch) =>
              attempt(() => push(outlet, session, patch, input, scratch)),
            ),
          { signal: input.signal },
        ),
      );
    } finally {
      await rm(scratch, { recursive: true, force: true });
    }
  });

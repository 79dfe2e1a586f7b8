import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { errAsync } from 'neverthrow';
import { makeScratch } from '../../support/caller/scratch.ts';
import { attempt, type Fallible, unwrap } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { CheckoutPublishInput, Published } from '../../support/generated/types.ts';
import { firstLeftOut, readPatch, takePatch } from '../changes.ts';
import { holds } from '../git/exact.ts';
import { overlay } from '../git/working-tree.ts';
import { baseOf, type Session } from '../layout.ts';
import type { Origin, Outlet } from '../sources/origin.ts';
import { gitWith, remoteFailure } from '../sources/remote/access.ts';
import { quietFetch } from '../sources/remote/refs.ts';
import { runStep, snippet } from '../step.ts';
import { noteHanded, standing } from '../update/handing.ts';
import { type Draft, publishedTree } from './draft.ts';
import { type Received, receive } from './history.ts';
import { keepCommits } from './keep.ts';
import { upload } from './lfs.ts';
import { findTip, type Tip, tipOf } from './tip.ts';
import { applyUncommitted, commitAsCaller, must, startOf } from './tree.ts';

const taken = (branch: string): SandboxError =>
  new SandboxError(
    'AlreadyExists',
    `Cannot publish: branch ${JSON.stringify(branch)} has commits that this session did not make, and Sandbay never forces. Call \`update({ branch })\` to build on them and publish again, or choose another branch.`,
    { details: { branch } },
  );

/** How often a publish starts afresh because the base or the branch has moved meanwhile. */
const mostTries = 4;

const overtaken = (branch: string): SandboxError =>
  new SandboxError(
    'WorkspaceFailed',
    `Cannot publish: branch ${JSON.stringify(branch)} or its base keeps moving. Try again.`,
    {
      details: { step: 'publish', branch, reason: 'overtaken' },
    },
  );

interface Prepared {
  readonly tip: Tip;
  readonly draft: Draft;
  readonly received: Received | undefined;
}

/** Readies the files that the agent's changes go on top of, and takes its commits if they are to be kept. */
async function prepare(
  outlet: Outlet,
  session: Session,
  input: CheckoutPublishInput,
  scratch: string,
): Promise<Prepared> {
  const { repository, remote } = outlet;
  // Before the work is read. On a tip that became ours later, older files would undo what it brought.
  const tip = await findTip(outlet, session, input);
  // After an update to a published branch, only the remote has the base. Not every server takes an id.
  const fetchBase = async (): Promise<void> => {
    for (const wanted of [baseOf(session), `refs/heads/${input.branch}`])
      if ((await gitWith(repository, remote)([...quietFetch, '--', remote.url, wanted])).exitCode === 0) return;
  };
  const { start, snapshot } = await startOf(repository, session, fetchBase);
  await must(repository, ['read-tree', '--no-sparse-checkout', start], 'its base cannot be read.');
  if (snapshot && input.uncommitted) await applyUncommitted(repository, session, start, snapshot);
  await copyFile(join(scratch, 'index'), join(scratch, 'before'));
  const hidesWork = snapshot !== undefined && !input.uncommitted;
  return {
    tip,
    draft: { repository, session, scratch, start, hidesWork, uploads: new Set() },
    received: input.keepCommits ? await receive(repository, session, snapshot !== undefined) : undefined,
  };
}

async function push(
  outlet: Outlet,
  { tip, draft, received }: Prepared,
  patch: Uint8Array,
  { branch, message, signal }: CheckoutPublishInput,
): Promise<Published> {
  const [{ repository, remote }, { session, start }] = [outlet, draft];
  const ref = `refs/heads/${branch}`;
  const large = firstLeftOut(patch);
  if (large !== undefined) {
    const why = `Cannot publish: ${JSON.stringify(large)} is too large for a patch. Remove it, or add it to .gitignore.`;
    throw new SandboxError('LimitExceeded', why);
  }
  const script = snippet('echo "$1" >>"$private/published"');
  const note = (id: string): Promise<string> =>
    unwrap(runStep(session, { name: 'publish', script, args: [id], signal }));
  const tree = await publishedTree(draft, patch);

  const had = tip.ours ?? start;
  let commit = received ? await keepCommits(draft, received, had) : had;
  if (tree !== (await must(repository, ['rev-parse', `${commit}^{tree}`], 'the branch cannot be read.'))) {
    // Without the new base as a parent, the branch would show what an update brought as its own changes.
    const hasBase = !tip.ours || (await holds(repository, commit, start));
    commit = await commitAsCaller(repository, tree, hasBase ? [commit] : [commit, start], message);
  }
  if (commit === had) {
    if (tip.ours) return { branch, commit };
    throw new SandboxError('NotFound', 'Cannot publish: the session has no changes.', {
      details: { reason: 'unchanged' },
    });
  }
  await upload(outlet, start, join(draft.scratch, 'lfs'), [...draft.uploads]);
  // Noted first, so that a push whose answer is lost can be repeated.
  await note(commit);
  // By this an update to the branch knows that the uncommitted work is no longer private.
  if (baseOf(session) !== start && !draft.hidesWork) await note(baseOf(session));
  await noteHanded(session, commit, signal);
  const options = ['--porcelain', '--no-follow-tags', '--recurse-submodules=no'];
  const run = gitWith(repository, remote);
  const { exitCode, stdout, stderr } = await run(['push', ...options, '--', remote.url, `${commit}:${ref}`]);
  if (exitCode === 0) return { branch, commit };
  // Another caller may have published this very session.
  if ((await tipOf(outlet, branch).catch(() => tip.id)) !== tip.id) throw overtaken(branch);
  throw stdout.includes('\t[rejected]') ? taken(branch) : remoteFailure(remote, 'publish', `${stderr}\n${stdout}`);
}

/** All that git writes on the caller's side goes to a temporary directory. The changes then count as read. */
const publishOnce = (origin: Origin | undefined, known: Session, input: CheckoutPublishInput): Fallible<Published> =>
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
    const { path: scratch, remove } = await makeScratch('publish');
    try {
      const diverted = await overlay(repository, scratch);
      const outlet = { remote, repository: { ...diverted, env: { ...repository.env, ...diverted.env } } };
      // Before the patch, so that a commit made in between is not undone by the last one.
      const prepared = await prepare(outlet, session, input, scratch);
      return await unwrap(
        takePatch(
          session,
          (path, base) =>
            attempt(async () => {
              if (base !== baseOf(session)) throw overtaken(input.branch);
              return push(outlet, prepared, await unwrap(readPatch(session.sandbox, path, input.signal)), input);
            }),
          { signal: input.signal },
        ),
      );
    } finally {
      await remove();
    }
  });

export const publish = (
  origin: Origin | undefined,
  known: Session,
  input: CheckoutPublishInput,
  tries = mostTries,
): Fallible<Published> =>
  publishOnce(origin, known, input).orElse((error) =>
    error.details.reason === 'overtaken' && tries > 1 ? publish(origin, known, input, tries - 1) : errAsync(error),
  );

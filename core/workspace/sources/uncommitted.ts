import { resolve } from 'node:path';
import { okAsync } from 'neverthrow';
import { attempt, type Fallible } from '../../support/errors/result.ts';
import type { WorkingTreeOptions } from '../../support/generated/types.ts';
import { safeName } from '../../support/safe-name.ts';
import { snapshotWorkingTree } from '../git/working-tree.ts';
import type { Session } from '../layout.ts';
import { runStep, snippet } from '../step.ts';
import { callerOutlet, callerSupply } from './caller.ts';
import { gitIn, type Repository } from './git.ts';
import { including, projectOf } from './include.ts';
import { readListing } from './names.ts';
import type { Origin, Supply } from './origin.ts';

/** The caller's side has forgotten earlier snapshots, but has the commits that they stood on. */
const withParents = (session: Session, known: readonly string[]): Fallible<string[]> =>
  known.length === 0
    ? okAsync([])
    : runStep(session, {
        name: 'fetch',
        script: snippet('isolate; git --git-dir="$bare" rev-list --no-walk --parents "$@"'),
        args: known,
      }).map((printed) => [...new Set(printed.match(/[0-9a-f]{40,}/g))]);

async function supply(folder: Repository, options: WorkingTreeOptions): Promise<Supply> {
  const project = await projectOf(folder, options.include ?? [], 'workingTree');
  const tree = await snapshotWorkingTree(project.top, project.entries);
  const listing = await readListing(gitIn(tree.revision.repository));
  const committed = callerSupply(tree.revision, listing, options, { storage: tree.lfsStorage });
  return {
    ...including(committed, project, tree.included),
    send: (session, known, path) => withParents(session, known).andThen((all) => committed.send(session, all, path)),
    release: async () => tree[Symbol.asyncDispose](),
  };
}

export function workingTreeOrigin(options: WorkingTreeOptions): Origin {
  const path = resolve(options.path);
  return {
    name: safeName(`${path} working tree`),
    project: safeName(path),
    lfs: options.lfs,
    resolve: (_sandbox, signal) => attempt(() => supply({ path, signal }, options)),
    resolveHere: (signal) => attempt(() => supply({ path, signal }, options)),
    outlet: (_base, { remote, signal }) => callerOutlet({ path, signal }, remote),
  };
}

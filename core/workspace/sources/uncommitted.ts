import { createReadStream, existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join, posix, resolve } from 'node:path';
import { okAsync } from 'neverthrow';
import { attempt, type Fallible, unwrap } from '../../errors/result.ts';
import type { WorkingTreeOptions } from '../../generated/types.ts';
import { runGit } from '../../git/run.ts';
import { prefixOf, snapshotWorkingTree } from '../../git/working-tree.ts';
import { safeName } from '../../sandbox/safe-name.ts';
import { invalidInput } from '../../validation/explain.ts';
import type { Session } from '../layout.ts';
import { writeLocalFile } from '../local-file.ts';
import { runStep } from '../step.ts';
import { callerOutlet, callerSupply } from './caller.ts';
import { git, type Repository } from './git.ts';
import type { Origin, Supply } from './origin.ts';

/** The caller's side has forgotten earlier snapshots, but has the commits that they stood on. */
const withParents = (session: Session, known: readonly string[]): Fallible<string[]> =>
  known.length === 0
    ? okAsync([])
    : runStep(session, {
        name: 'fetch',
        script: 'isolate; git --git-dir="$bare" rev-list --no-walk --parents "$@"',
        args: known,
      }).map((printed) => [...new Set(printed.match(/[0-9a-f]{40,}/g))]);

async function copyIn(session: Session, { path: top, signal }: Repository, files: readonly string[]): Promise<void> {
  for (const path of files) {
    const { mode } = await stat(join(top, path));
    await unwrap(writeLocalFile(session, { path, content: createReadStream(join(top, path)), signal }));
    const argv = ['chmod', (mode & 0o777).toString(8), posix.join(session.directory, path)];
    await unwrap(runGit(session.sandbox, { action: `set the mode of ${path}`, argv, signal }));
  }
}

async function supply(folder: Repository, options: WorkingTreeOptions): Promise<Supply> {
  const prefix = (existsSync(folder.path) && (await prefixOf(folder))) || '';
  const top = prefix ? { ...folder, path: (await git(folder, ['rev-parse', '--show-toplevel'])).stdout } : folder;
  const include = (options.include ?? []).map((entry) => {
    const path = posix.join(prefix, posix.relative(folder.path, resolve(folder.path, entry))).replace(/\/$/, '');
    if (!path.split('/').some((part) => ['..', '.git'].includes(part.toLowerCase()))) return path;
    const expected = 'paths inside the project and outside .git';
    throw invalidInput('workingTree', { path: ['include'], expected, actual: entry });
  });
  const tree = await snapshotWorkingTree(top, include);
  const committed = callerSupply(tree.repository, tree.revision, options.lfs);
  return {
    ...committed,
    included: tree.included,
    send: (session, known, path) => withParents(session, known).andThen((all) => committed.send(session, all, path)),
    furnish: (session) => attempt(() => copyIn(session, top, tree.included)),
    release: async () => tree[Symbol.asyncDispose](),
  };
}

export function workingTreeOrigin(options: WorkingTreeOptions): Origin {
  const path = resolve(options.path);
  return {
    name: safeName(`${path} working tree`),
    resolve: (_sandbox, signal) => attempt(() => supply({ path, signal }, options)),
    resolveHere: (signal) => attempt(() => supply({ path, signal }, options)),
    outlet: (_base, { remote, signal }) => callerOutlet({ path, signal }, remote),
  };
}

import { join, posix, resolve } from 'node:path';
import { attempt, type Fallible, unwrap, whenMissing } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { Sandbox } from '../../support/generated/types.ts';
import unpack from './copy-project.sh.ts';
import { startRef } from './project-patch.ts';
import { runGit } from './run.ts';
import { snapshotWorkingTree, type WorkingTree } from './working-tree.ts';

export interface ProjectCopy {
  /** A folder on the caller's side. */
  readonly path: string;
  /** A missing or empty directory in the sandbox. */
  readonly directory: string;
  readonly signal: AbortSignal | undefined;
}

const bundle = '.git/sandbay.bundle';

function ship(sandbox: Sandbox, tree: WorkingTree, { path, directory, signal }: ProjectCopy): Fallible<unknown> {
  const { objectFormat, commit, shallow, partial } = tree.revision;
  // With no history, the snapshot is the first commit, so that `git diff` shows later work.
  const position = tree.head ? [tree.head, tree.branch ?? '', partial ? 'yes' : '', ...shallow] : [commit, 'main', ''];
  const argv = ['sh', '-c', unpack, 'sandbay', bundle, objectFormat, commit, startRef, ...position];
  return tree.revision
    .bundle([], (content) => sandbox.writeFile({ path: posix.join(directory, bundle), content, signal }))
    .andThen(() => runGit(sandbox, { action: `copy ${path}`, argv, cwd: directory, signal }));
}

async function copy(sandbox: Sandbox, input: ProjectCopy): Promise<void> {
  const { path, directory, signal } = input;
  const entries = await unwrap(sandbox.listDirectory({ path: directory, signal }).orElse(whenMissing([])));
  if (entries.length > 0) {
    const message = `Cannot copy ${path} into ${directory}: it is not empty. To work on the files that are there, give no source.`;
    throw new SandboxError('AlreadyExists', message, { details: { path, directory } });
  }
  const tree = await snapshotWorkingTree({ path, signal });
  await unwrap(ship(sandbox, tree, input)).finally(tree[Symbol.asyncDispose]);
  for (const inner of tree.nested) {
    await copy(sandbox, { path: join(path, inner), directory: posix.join(directory, inner), signal });
  }
}

/** Copies a project as it is now into a repository of its own: history and uncommitted changes, no ignored files. */
export const copyProject = (sandbox: Sandbox, { path, directory, signal }: ProjectCopy): Fallible<void> =>
  attempt(() => copy(sandbox, { path: resolve(path), directory: posix.resolve(sandbox.root, directory), signal }));

import type { Sandbox } from '../../core/index.ts';
import { projectDirectory } from '../../core/sandbox/project-directory.ts';
import type { Fallible } from '../../core/support/errors/result.ts';
import { clone } from '../../core/workspace/git/clone.ts';
import * as git from '../../core/workspace/git/commands.ts';
import type { SandboxGit } from './framework.ts';
import type { HandleState } from './handle.ts';
import { settle, toPath } from './runtime.ts';

type Member<Name extends keyof SandboxGit> = (sandbox: Sandbox, state: HandleState) => SandboxGit[Name];

/** Without `dir`, a call is about the workspace's `root`. */
const within = <T>(sandbox: Sandbox, dir: string | undefined, work: (directory: string) => Fallible<T>): Promise<T> =>
  settle(projectDirectory(sandbox, dir ? toPath(dir) : undefined).andThen(work));

export const gitClone: Member<'clone'> =
  (sandbox) =>
  ({ url, ref, auth, dir, depth = 1 }) =>
    within(sandbox, dir, (directory) => clone(sandbox, { url, ref, auth, depth, directory }));

export const gitStatus: Member<'status'> = (sandbox) => (dir) => within(sandbox, dir, (at) => git.status(sandbox, at));

export const gitAdd: Member<'add'> = (sandbox) => (paths, dir) =>
  within(sandbox, dir, (at) => git.add(sandbox, at, paths.map(toPathspec(sandbox))));

export const gitCommit: Member<'commit'> = (sandbox) => (message, dir) =>
  within(sandbox, dir, (at) => git.commit(sandbox, at, message));

export const gitPush: Member<'push'> = (sandbox) => (dir) => within(sandbox, dir, (at) => git.push(sandbox, at));

export const gitPull: Member<'pull'> = (sandbox) => (dir) => within(sandbox, dir, (at) => git.pull(sandbox, at));

export const gitBranch: Member<'branch'> = (sandbox) => (dir) => within(sandbox, dir, (at) => git.branch(sandbox, at));

// git takes a relative path from `dir`, not from the root.
const toPathspec = (sandbox: Sandbox) => (path: string) =>
  toPath(path) === path ? path : `${sandbox.root}/${toPath(path)}`;

import { clone } from '../../core/git/clone.ts';
import * as git from '../../core/git/commands.ts';
import type { Sandbox } from '../../core/index.ts';
import type { SandboxGit } from './framework.ts';
import type { HandleState } from './handle.ts';
import { settle, toDirectory, toPath } from './runtime.ts';

type Member<Name extends keyof SandboxGit> = (sandbox: Sandbox, state: HandleState) => SandboxGit[Name];

export const gitClone: Member<'clone'> =
  (sandbox, { sourceDirectory }) =>
  ({ url, ref, auth, dir = sourceDirectory, depth = 1 }) =>
    settle(clone(sandbox, { url, ref, auth, depth, directory: toDirectory(dir) }));

export const gitStatus: Member<'status'> = (sandbox) => (dir) => settle(git.status(sandbox, toDirectory(dir)));

export const gitAdd: Member<'add'> = (sandbox) => (paths, dir) =>
  settle(git.add(sandbox, toDirectory(dir), paths.map(toPathspec(sandbox))));

export const gitCommit: Member<'commit'> = (sandbox) => (message, dir) =>
  settle(git.commit(sandbox, toDirectory(dir), message));

export const gitPush: Member<'push'> = (sandbox) => (dir) => settle(git.push(sandbox, toDirectory(dir)));

export const gitPull: Member<'pull'> = (sandbox) => (dir) => settle(git.pull(sandbox, toDirectory(dir)));

export const gitBranch: Member<'branch'> = (sandbox) => (dir) => settle(git.branch(sandbox, toDirectory(dir)));

// git takes a relative path from `dir`, not from the root.
const toPathspec = (sandbox: Sandbox) => (path: string) =>
  toPath(path) === path ? path : `${sandbox.root}/${toPath(path)}`;

import { clone, type GitCall, ignore, noteStart, runGit, type Sandbox } from '../../core/kit.ts';
import script from './as-someone.sh.ts';
import type { SandboxGit } from './framework.ts';
import { projectDirectory } from './project.ts';
import { settle, toPath } from './runtime.ts';

type Member<Name extends keyof SandboxGit> = (sandbox: Sandbox) => SandboxGit[Name];

const asSomeone = ['sh', '-c', script, 'sandbay'];

/** Without `dir`, a call is about the workspace's `root`. */
const git = (sandbox: Sandbox, dir: string | undefined, call: GitCall): Promise<string> =>
  settle(projectDirectory(sandbox, dir).andThen((cwd) => runGit(sandbox, { ...call, cwd })));

export const gitClone: Member<'clone'> =
  (sandbox) =>
  ({ url, ref, auth, dir, depth = 1 }) =>
    settle(
      projectDirectory(sandbox, dir).andThen((directory) =>
        clone(sandbox, { url, ref, auth, depth, directory }).andThrough(() => noteStart(sandbox, directory)),
      ),
    );

export const gitStatus: Member<'status'> = (sandbox) => (dir) =>
  git(sandbox, dir, { action: 'read the status', argv: ['git', '--no-optional-locks', 'status', '--porcelain'] });

export const gitAdd: Member<'add'> = (sandbox) => async (paths, dir) => {
  // git takes a relative path from `dir`, not from the root.
  const files = paths.map((path) => (toPath(path) === path ? path : `${sandbox.root}/${toPath(path)}`));
  await git(sandbox, dir, { action: 'stage files', argv: ['git', 'add', '--', ...files] });
};

export const gitCommit: Member<'commit'> = (sandbox) => (message, dir) =>
  git(sandbox, dir, { action: 'commit', argv: [...asSomeone, 'commit', '--file=-'], stdin: message }).then(ignore);

export const gitPush: Member<'push'> = (sandbox) => (dir) =>
  git(sandbox, dir, { action: 'push', argv: ['git', '-c', 'push.autoSetupRemote=true', 'push'] }).then(ignore);

export const gitPull: Member<'pull'> = (sandbox) => (dir) =>
  git(sandbox, dir, { action: 'pull', argv: [...asSomeone, 'pull', '--no-edit'] }).then(ignore);

export const gitBranch: Member<'branch'> = (sandbox) => async (dir) =>
  (await git(sandbox, dir, { action: 'read the branch', argv: ['git', 'branch', '--show-current'] })).trim() || 'HEAD';

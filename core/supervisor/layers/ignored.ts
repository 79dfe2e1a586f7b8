import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { trustedPath } from '../confine/paths.ts';
import { systemDirectories } from '../confine/system.ts';
import { aliasLinks } from '../copies/aliases.ts';
import type { StoredSandbox } from '../store/store.ts';

/**
 * The directories that a repository ignores, relative to it. The sandbox wrote that repository, so git runs in a jail
 * that can only read the sandbox's root. Gives none where git cannot tell, and then all is copied.
 */
export async function ignoredIn(bubblewrap: string, sandbox: StoredSandbox, repository: string): Promise<string[]> {
  const jail = [
    ...['--unshare-all', '--unshare-user', '--new-session', '--die-with-parent', '--cap-drop', 'ALL'],
    ...systemDirectories.flatMap((path) => (path === '/etc' ? [] : ['--ro-bind-try', path, path])),
    ...['--dev', '/dev', '--dir', '/no-objects', '--ro-bind', sandbox.root, sandbox.root],
    ...aliasLinks(sandbox).flatMap(([path, target]) => ['--symlink', target, path]),
    ...['--chdir', repository, '--'],
  ];
  const git = ['git', '-c', 'core.fsmonitor=', 'ls-files', '-z', '--others', '--ignored', '--exclude-standard'];
  // Its objects may lie in a layer, and are not needed.
  const env = { PATH: [...trustedPath([]), '/usr/bin'].join(':'), GIT_OBJECT_DIRECTORY: '/no-objects' };
  const options = { env, timeout: 10_000, killSignal: 'SIGKILL', maxBuffer: 2 ** 26 } as const;
  const { stdout } = await promisify(execFile)(bubblewrap, [...jail, ...git, '--directory'], options).catch(() => ({
    stdout: '',
  }));
  return stdout.split('\0').flatMap((path) => (path.endsWith('/') ? path.slice(0, -1) : []));
}

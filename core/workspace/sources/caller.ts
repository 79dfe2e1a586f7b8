import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { attempt } from '../../errors/result.ts';
import { SandboxError } from '../../errors/sandbox-error.ts';
import type { HostRepositoryOptions } from '../../generated/types.ts';
import { expandIncluded } from '../../git/included.ts';
import { isRemoteUrl } from '../../git/remote.ts';
import { run } from '../../git/working-tree.ts';
import { safeName } from '../../sandbox/safe-name.ts';
import { git, type Repository } from './git.ts';
import { including, projectOf } from './include.ts';
import { type LfsChoice, refuseLfs } from './lfs.ts';
import type { Origin, Outlet, Revision, Supply } from './origin.ts';
import { checkedRemote } from './remote/access.ts';
import { resolveRevision } from './revision.ts';

/** Ships a revision of a repository on the caller's side. */
export const callerSupply = (repository: Repository, revision: Revision, lfs: LfsChoice): Supply => ({
  ...revision,
  readable: repository,
  send: ({ sandbox }, known, path) =>
    attempt(() => refuseLfs((args) => git(repository, args), revision.commit, lfs)).andThen(() =>
      revision.bundle(known, (content) => sandbox.writeFile({ path, content, signal: repository.signal })),
    ),
});

/** A remote is pushed to by its URL, since by its name git would write a tracking ref. */
export async function callerOutlet(folder: Repository, remote = 'origin'): Promise<Outlet> {
  const top = await git(folder, ['rev-parse', '--show-cdup']);
  const repository = { ...folder, path: resolve(folder.path, top.stdout) };
  if (isRemoteUrl(remote)) return { repository, remote: checkedRemote(remote) };
  const named = await git(repository, ['remote', 'get-url', '--push', '--', remote]);
  if (named.exitCode === 0) return { repository, remote: checkedRemote(named.stdout) };
  if (/^[./]/.test(remote) && existsSync(resolve(repository.path, remote)))
    return { repository, remote: { url: remote } };
  const message = `Cannot publish: ${folder.path} has no remote ${JSON.stringify(remote)}. Give \`remote\` a name or a URL, or "." for a branch in that repository itself.`;
  throw new SandboxError('NotFound', message, { details: { path: folder.path } });
}

async function hostSupply(
  folder: Repository,
  { ref = 'HEAD', include = [], lfs }: HostRepositoryOptions,
): Promise<Supply> {
  const revision = await resolveRevision(folder, ref);
  if (include.length === 0) return callerSupply(folder, revision, lfs);
  const project = await projectOf(folder, include, 'hostRepository');
  const { top, entries } = project;
  const files = await expandIncluded((args) => run(top, args), top.path, entries);
  return including(callerSupply(top, revision, lfs), project, files);
}

export function hostOrigin(options: HostRepositoryOptions): Origin {
  const path = resolve(options.path);
  const resolveHere: Origin['resolveHere'] = (signal) => attempt(() => hostSupply({ path, signal }, options));
  return {
    name: safeName(path),
    resolve: (_sandbox, signal) => resolveHere(signal),
    resolveHere,
    outlet: (_base, { remote, signal }) => callerOutlet({ path, signal }, remote),
  };
}

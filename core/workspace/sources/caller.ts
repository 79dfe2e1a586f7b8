import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { attempt, unwrap } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { HostRepositoryOptions } from '../../support/generated/types.ts';
import { safeName } from '../../support/safe-name.ts';
import { expandIncluded } from '../git/included.ts';
import { isRemoteUrl } from '../git/remote.ts';
import { run } from '../git/working-tree.ts';
import { git, gitIn, type Repository } from './git.ts';
import { including, projectOf } from './include.ts';
import { type LfsPlaces, lfsFromCaller } from './lfs/here.ts';
import { type Listing, readListing } from './names.ts';
import type { Origin, Outlet, Revision, Supply } from './origin.ts';
import { fetchForDiffs, promisorOf } from './partial.ts';
import { checkedRemote } from './remote/access.ts';
import { resolveRevision } from './revision.ts';
import { authorIn, type Choices, type Store, supplyFrom } from './shipment.ts';

/** Ships a revision of a repository on the caller's side. */
export function callerSupply(
  revision: Revision,
  listing: Listing,
  choices: Choices,
  more: LfsPlaces & Pick<Store, 'obtain'> = {},
): Supply {
  const { repository, commit, config } = revision;
  const { signal } = repository;
  const promisor = promisorOf(config);
  const store: Store = {
    run: gitIn(repository),
    signal,
    obtain: promisor ? (refs) => fetchForDiffs(repository, promisor, commit, refs) : more.obtain,
    sendBundle: ({ sandbox }, known, extra, path) =>
      unwrap(revision.bundle(known, (content) => sandbox.writeFile({ path, content, signal }), extra)),
    sendLfs: lfsFromCaller(revision, more),
  };
  return {
    ...supplyFrom(store, revision, listing, choices),
    author: authorIn(config, process.env),
    readable: repository,
  };
}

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

async function hostSupply(folder: Repository, options: HostRepositoryOptions): Promise<Supply> {
  const { ref = 'HEAD', include = [] } = options;
  const project = include.length > 0 ? await projectOf(folder, include, 'hostRepository') : undefined;
  const top = project?.top ?? folder;
  const [revision, listing] = await Promise.all([resolveRevision(top, ref), readListing(gitIn(top))]);
  const committed = callerSupply(revision, listing, options);
  if (!project) return committed;
  return including(committed, project, await expandIncluded((args) => run(top, args), top.path, project.entries));
}

export function hostOrigin(options: HostRepositoryOptions): Origin {
  const path = resolve(options.path);
  const resolveHere: Origin['resolveHere'] = (signal) => attempt(() => hostSupply({ path, signal }, options));
  return {
    name: safeName(path),
    lfs: options.lfs,
    resolve: (_sandbox, signal) => resolveHere(signal),
    resolveHere,
    outlet: (_base, { remote, signal }) => callerOutlet({ path, signal }, remote),
  };
}

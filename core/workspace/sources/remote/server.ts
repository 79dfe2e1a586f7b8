import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { anySignal } from '../../../support/async/signals.ts';
import { cacheDirectory } from '../../../support/caller/directories.ts';
import { messageOf } from '../../../support/errors/convert.ts';
import { attempt, unlessAborted, unwrap } from '../../../support/errors/result.ts';
import { checkAborted, SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { GitRepositoryOptions, Sandbox } from '../../../support/generated/types.ts';
import { safeName } from '../../../support/safe-name.ts';
import { isHttp, isRemoteUrl, type Remote } from '../../git/remote.ts';
import { run } from '../../git/working-tree.ts';
import { callerSupply } from '../caller.ts';
import { git, parseConfig, type Repository, type RunGit, readConfig } from '../git.ts';
import { landing } from '../inside.ts';
import { gitInside, insideSupply } from '../inside-supply.ts';
import type { Origin, Supply } from '../origin.ts';
import { resolveRevision } from '../revision.ts';
import type { Store } from '../shipment.ts';
import { checkedRemote, gitWith } from './access.ts';
import { brokering } from './brokered.ts';
import { buildOnce } from './cache.ts';
import { asCloned, choose, fetchCommit, fetchRefs, listRefs, type Refs, type Wanted } from './refs.ts';

type Signal = AbortSignal | undefined;

async function askToken({ credentials }: GitRepositoryOptions): Promise<string | undefined> {
  if (!credentials) return undefined;
  try {
    const token: unknown = (await credentials())?.token;
    if (typeof token === 'string' && token.trim()) return token;
    throw new Error('it must give `{ token }`, with a token that is not empty.');
  } catch (cause) {
    throw new SandboxError('Authentication', `\`credentials\` failed: ${messageOf(cause)}`, { cause });
  }
}

/** Outside any repository, whose settings would otherwise count. */
const nowhere = (signal: Signal): Repository => ({ path: tmpdir(), signal, env: { GIT_DIR: '/dev/null' } });

async function lookUp(remote: Remote, ref: string, hasGit: boolean, signal: Signal): Promise<Refs> {
  const askGit = (): Promise<Refs> => listRefs(gitWith(nowhere(signal), remote), remote, ref);
  const isProxied = Object.keys(process.env).some((name) => /^(https?|all)_proxy$/i.test(name));
  if (!isHttp(remote.url) || (hasGit && isProxied)) return askGit();
  const { listRefsOverHttp } = await import('./http.ts');
  if (!hasGit) return listRefsOverHttp(remote, signal);
  // Only git knows the account's credential helpers, certificates and rewritten URLs.
  return listRefsOverHttp(remote, anySignal(AbortSignal.timeout(5000), signal)).catch(() => {
    checkAborted(signal);
    return askGit();
  });
}

export function serverOrigin(options: GitRepositoryOptions): Origin {
  const { ref = 'HEAD', username } = options;
  const url = isRemoteUrl(options.url) || options.fetch === 'sandbox' ? options.url : resolve(options.url);
  const name = safeName(URL.parse(checkedRemote(url).url)?.href ?? url);

  async function signIn(signal: Signal): Promise<Remote> {
    const token = await unwrap(
      unlessAborted(
        attempt(() => askToken(options)),
        signal,
      ),
    );
    return checkedRemote(url, { username, token });
  }

  async function cached(remote: Remote, wanted: Wanted, signal: Signal): Promise<[Repository, string]> {
    const path = join(cacheDirectory(), `${name}.git`);
    const init = ['init', '--quiet', '--bare', '--template=', `--object-format=${wanted.format}`];
    await buildOnce(path, (aside) => run({ path: aside, signal }, init));
    const repository = { path, signal, env: { GIT_DIR: path } };
    return [repository, await fetchCommit(gitWith(repository, remote), remote, wanted)];
  }

  async function fetchHere(signal: Signal): Promise<Supply> {
    const remote = await signIn(signal);
    // The settings that a clone would have: `includeIf` can choose them by its URL.
    const asked = await git(nowhere(signal), ['-c', `remote.origin.url=${remote.url}`, ...readConfig]);
    const hasGit = asked.code !== 'ENOENT';
    const refs = await lookUp(remote, ref, hasGit, signal);
    const wanted = choose(remote, refs, ref);
    if (!hasGit) {
      const { supplyWithoutGit } = await import('./http.ts');
      return supplyWithoutGit(join(cacheDirectory(), `${name}.packs`), remote, wanted, refs, options, signal);
    }
    const [repository, commit] = await cached(remote, wanted, signal);
    const revision = { ...(await resolveRevision(repository, commit)), config: parseConfig(asked) };
    const obtain: Store['obtain'] = (some) => fetchRefs(gitWith(repository, remote), remote, some, wanted.format);
    return callerSupply(revision, asCloned(refs), options, { remote, obtain });
  }

  async function fetchInside(sandbox: Sandbox, signal: Signal): Promise<Supply> {
    const remote = await signIn(signal);
    const signedIn = <T>(path: string, work: (run: RunGit) => Promise<T>): Promise<T> =>
      brokering(sandbox, remote, (settings) =>
        work((args, input) => gitInside({ sandbox, path, signal })([...settings, ...args], input)),
      );
    const refs = await signedIn('/', (run) => listRefs(run, remote, ref));
    const wanted = choose(remote, refs, ref);
    const repository = await landing(sandbox, name, wanted.format, signal);
    const { path } = repository;
    const commit = await signedIn(path, (run) => fetchCommit(run, remote, wanted));
    const fetchLfs = ['-c', `remote.origin.url=${remote.url}`, 'lfs', 'fetch', 'origin', commit];
    return insideSupply(repository, commit, options, {
      listing: asCloned(refs),
      obtain: (some) => signedIn(path, (run) => fetchRefs(run, remote, some, wanted.format)),
      fetchLfs: () => signedIn(path, async (run) => (await run(fetchLfs)).stderr),
    });
  }

  return {
    name,
    lfs: options.lfs,
    resolve: (sandbox, signal) =>
      attempt(() => (options.fetch === 'sandbox' ? fetchInside(sandbox, signal) : fetchHere(signal))),
    resolveHere: options.fetch === 'sandbox' ? undefined : (signal) => attempt(() => fetchHere(signal)),
    async outlet(base, input) {
      if (input.remote) {
        throw new SandboxError('InvalidInput', 'A `gitRepository` is published to its own `url`. Leave `remote` out.');
      }
      const remote = await signIn(input.signal);
      const [repository] = await cached(remote, choose(remote, { ids: new Map() }, base), input.signal);
      return { repository, remote };
    },
  };
}

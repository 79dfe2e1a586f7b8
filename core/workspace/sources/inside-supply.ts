import { posix } from 'node:path';
import { unwrap } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { Sandbox } from '../../support/generated/types.ts';
import { own } from '../../support/own-command.ts';
import { runStep, withTransferFile } from '../step.ts';
import { listPresent, packListed, packWhole, planBundle } from './bundle.ts';
import copyContent from './copy-content.sh.ts';
import { lines, parseConfig, type RunGit, readConfig } from './git.ts';
import { showsOldGit, tooOld } from './git-version.ts';
import { type Listing, readListing } from './names.ts';
import type { Facts, Supply } from './origin.ts';
import { incomplete, missingFiles, promisorOf } from './partial.ts';
import { type Choices, type Store, supplyFrom } from './shipment.ts';
import writeBundle from './write-bundle.sh.ts';

/** A repository in a sandbox, for the length of one call. */
export interface Inside {
  readonly sandbox: Sandbox;
  readonly path: string;
  readonly signal: AbortSignal | undefined;
}

// A mounted repository often belongs to another user.
const settings = ['-c', 'safe.directory=*', '-c', 'core.hooksPath=/dev/null', '-c', 'core.fsmonitor=false'];

export const gitInside =
  ({ sandbox, path, signal }: Inside): RunGit =>
  (args, content) => {
    const env = {
      LC_ALL: 'C',
      GIT_TERMINAL_PROMPT: '0',
      GIT_NO_LAZY_FETCH: '1',
      GIT_NO_REPLACE_OBJECTS: '1',
      GIT_CEILING_DIRECTORIES: posix.dirname(sandbox.root),
    };
    const exec = (...before: string[]) =>
      sandbox.exec(own({ argv: [...before, 'git', '-C', path, ...settings, ...args], env, signal }));
    if (content === undefined) return unwrap(exec());
    // Some sandboxes give a command no input.
    return unwrap(
      withTransferFile(sandbox, (file) =>
        sandbox.writeFile({ path: file, content, signal }).andThen(() => exec('sh', '-c', 'exec "$@" <"$0"', file)),
      ),
    );
  };

/** What a repository that was fetched into knows of its server. */
export interface Upstream extends Pick<Store, 'obtain'> {
  readonly listing: Listing;
  /** Fetches the commit's content in Git LFS, and gives what git said. */
  fetchLfs(): Promise<string>;
}

function storeAt(repository: Inside, gitDirectory: string, facts: Facts, upstream?: Upstream): Store {
  const { sandbox, signal } = repository;
  const run = gitInside(repository);
  return {
    run,
    signal,
    obtain: upstream?.obtain,
    async sendBundle(session, known, extra, path) {
      const { header, range } = await planBundle(run, facts, known, extra);
      await unwrap(sandbox.writeFile({ path: `${path}.plan`, content: header + range, signal }));
      const commands = [listPresent, packListed, packWhole].map((words) => words.join(' '));
      const args = [gitDirectory, path, facts.partial ? 'yes' : '', `${header.split('\n').length - 1}`, ...commands];
      await unwrap(runStep(session, { name: 'fetch', script: writeBundle, args, signal }));
    },
    async sendLfs(session, pointers, directory) {
      const said = await upstream?.fetchLfs();
      const content = pointers.map(({ place }) => `${place}\n`).join('');
      await unwrap(sandbox.writeFile({ path: `${directory}/places`, content, signal }));
      const args = [posix.resolve(gitDirectory, facts.config.get('lfs.storage') ?? 'lfs'), directory];
      await unwrap(runStep(session, { name: 'fetch', script: copyContent, args, signal }));
      return said ?? `Run \`git lfs fetch\` in ${repository.path}.`;
    },
  };
}

/** Ships the commit that `ref` names in a repository that is already in the sandbox. */
export async function insideSupply(
  repository: Inside,
  ref: string,
  choices: Choices,
  upstream?: Upstream,
): Promise<Supply> {
  const { sandbox, path, signal } = repository;
  const run = gitInside(repository);
  const questions = ['--path-format=absolute', '--show-object-format', '--is-shallow-repository', '--git-common-dir'];
  const [found, config, listing] = await Promise.all([
    run(['rev-parse', ...questions, '--quiet', '--verify', '--end-of-options', `${ref}^{commit}`]),
    run(readConfig).then(parseConfig),
    upstream?.listing ?? readListing(run),
  ]);
  if (showsOldGit(['rev-parse', ...questions], found.stdout)) {
    const message = tooOld((await run(['--version'])).stdout, `in sandbox ${sandbox.id}`);
    throw new SandboxError('WorkspaceFailed', message, { details: { step: 'fetch', path } });
  }
  const [objectFormat = '', isShallow, gitDirectory = '', commit = ''] = found.stdout.split('\n');
  if (found.exitCode !== 0 || commit.startsWith('^')) {
    const isEmpty = (await run(['rev-list', '--all', '--max-count=1'])).stdout === '';
    const lack = isEmpty ? 'it has no commits yet' : `it has no branch, tag or commit ${JSON.stringify(ref)}`;
    const message = `Cannot read the repository at ${path} in sandbox ${sandbox.id}: ${found.stderr.trim() || lack}. Check \`path\` and \`ref\`.`;
    throw new SandboxError('NotFound', message, { details: { path, ref } });
  }
  const cut =
    isShallow === 'true' ? await unwrap(sandbox.readFile({ path: `${gitDirectory}/shallow`, signal })) : undefined;
  const partial = promisorOf(config) !== undefined;
  if (partial && (await missingFiles(run, [commit])).length > 0) throw incomplete(path, commit, '');
  const facts = { commit, objectFormat, shallow: lines(new TextDecoder().decode(cut)), partial, config };
  return supplyFrom(storeAt(repository, gitDirectory, facts, upstream), facts, listing, choices);
}

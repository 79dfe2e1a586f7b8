import { unwrap } from '../../support/errors/result.ts';
import { checkAborted, SandboxError } from '../../support/errors/sandbox-error.ts';
import { type ExactGit, exactGit, hasCommit } from '../git/exact.ts';
import { baseOf, type Session } from '../layout.ts';
import { git, type Repository } from '../sources/git.ts';
import { runStep, snippet, withTransferFile } from '../step.ts';

export const cannotPublish = (why: string, stderr = ''): SandboxError =>
  new SandboxError('WorkspaceFailed', `Cannot publish: ${why}\n${stderr}`.trim(), {
    details: { step: 'publish', stderr },
  });

/** Runs git without the repository's hooks, and without a write outside the scratch index and objects. */
export async function must(
  repository: Repository,
  args: string[],
  why: string,
  input?: string | Uint8Array,
): Promise<string> {
  const settings = ['-c', 'core.splitIndex=false', '-c', 'core.fsmonitor=false', '-c', 'core.hooksPath=/dev/null'];
  const { exitCode, stdout, stderr } = await git(repository, [...settings, ...args], input);
  checkAborted(repository.signal);
  if (exitCode !== 0) throw cannotPublish(why, stderr);
  return stdout;
}

export const exact: ExactGit = exactGit((stderr) => cannotPublish('git does not accept the agent’s commits.', stderr));

export function commitAsCaller(
  repository: Repository,
  tree: string,
  parents: string[],
  message: string,
): Promise<string> {
  const args = ['commit-tree', ...parents.flatMap((parent) => ['-p', parent]), tree];
  return must(repository, args, 'git cannot commit as you.', `${message.trimEnd()}\n`);
}

/** The commit to build on: `base`, or the one under it if `base` is a snapshot of a working tree, with that one's tree. */
export async function startOf(
  repository: Repository,
  session: Session,
  fetchBase: () => Promise<void>,
): Promise<{ start: string; snapshot?: string }> {
  if (await hasCommit(repository, baseOf(session))) return { start: baseOf(session) };
  const script = snippet('isolate; git --git-dir="$bare" cat-file commit "$base"');
  const text = await unwrap(runStep(session, { name: 'publish', script, signal: repository.signal }));
  // The sandbox is not trusted to say which of the caller's commits get pushed.
  const id = await must(repository, ['hash-object', '-t', 'commit', '--stdin'], 'its base is damaged.', text);
  const [, snapshot = '', parent] = /^tree (\w+)\nparent (\w+)\n.*\n.*\n\nWorking tree\n$/.exec(text) ?? [];
  if (id === baseOf(session) && parent && (await hasCommit(repository, parent))) return { start: parent, snapshot };
  if (!parent) await fetchBase();
  if (await hasCommit(repository, baseOf(session))) return { start: baseOf(session) };
  throw cannotPublish(`${repository.path} has no commit that this session started from. Apply \`changes()\` by hand.`);
}

/** What was uncommitted when the session started, as a patch. */
const uncommittedPatch = (session: Session, start: string, signal?: AbortSignal): Promise<Uint8Array> =>
  unwrap(
    withTransferFile(session.sandbox, (path) => {
      const script = snippet(
        'isolate; git --git-dir="$bare" diff-tree -r --patch --binary --full-index "$1" "$base" >"$2"',
      );
      return runStep(session, { name: 'publish', script, args: [start, path], signal }).andThen(() =>
        session.sandbox.readFile({ path, signal }),
      );
    }),
  );

export async function apply(repository: Repository, patch: Uint8Array, why: string): Promise<void> {
  const args = ['-c', 'apply.ignoreWhitespace=no', 'apply', '--cached', '--whitespace=nowarn'];
  if (patch.length > 0) await must(repository, args, why, patch);
}

/** Adds to the index what was uncommitted. That counts as the user's own work, so the sandbox must not have changed it. */
export async function applyUncommitted(
  repository: Repository,
  session: Session,
  start: string,
  tree: string,
): Promise<void> {
  const why = 'its base is damaged.';
  await apply(repository, await uncommittedPatch(session, start, repository.signal), why);
  if ((await must(repository, ['write-tree'], why)) !== tree) throw cannotPublish(why);
}

import { err, ok, okAsync, ResultAsync } from 'neverthrow';
import type { Fallible } from '../support/errors/result.ts';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import type { WorkspaceOpenInput } from '../support/generated/types.ts';
import { exits } from './exits.ts';
import type { Session, Settings } from './layout.ts';
import heldCommits from './scripts/held-commits.sh.ts';
import lfsFilter from './scripts/lfs-filter.sh.ts';
import receiving from './scripts/receive.sh.ts';
import { oldestGit } from './sources/git-version.ts';
import { lfsRefusal } from './sources/lfs/pointers.ts';
import type { Origin, Shipped, Supply } from './sources/origin.ts';
import { execStep, outOfTime, runStep, type Step, stepFailure, withTransferFile } from './step.ts';

/** A source's commit, and the way to get it into the sandbox. */
export interface Resolved
  extends Pick<Supply, 'commit' | 'furnish' | 'release' | 'readable' | 'included' | 'lfs' | 'isPinned'> {
  /** What `take_start` in scripts/worktree.ts reads. */
  readonly startArguments: readonly string[];
  /** Makes the bare copy of a session that is narrowed to this repository hold the commit. */
  fill(part: Session): Fallible<unknown>;
}

const commitsOf = ({ commit, submodules = [] }: Supply): string[] => [...submodules, commit];

function fill(part: Session, revision: Supply, signal: AbortSignal): Fallible<unknown> {
  const { sandbox } = part;
  const path = part.repositories[0]?.bare;
  const message = `Cannot keep the bare copy in ${path ?? '.sandbay/repositories'}: it holds something else. Choose a \`repositoryPath\` that is missing or empty.`;
  const refusals = { [exits.occupied]: () => new SandboxError('AlreadyExists', message, { details: { path } }) };
  const receive = (directory: string, { tips, originHead = '', lfsLack }: Shipped): Fallible<void> => {
    const { objectFormat, start, partial, shallow } = revision;
    const commits = [...tips, ...commitsOf(revision)].join(' ');
    const flags = [partial ? 'yes' : '', lfsLack === undefined ? '' : lfsFilter];
    const args = [objectFormat, directory, commits, start, originHead, ...flags, ...shallow];
    const step: Step = { name: 'fetch', script: receiving, args, signal, refusals };
    return execStep(part, step).andThen((result) => {
      if (result.exitCode === 0) return ok();
      if (result.exitCode !== exits.noContent) return err(stepFailure(part, step, result));
      return err(lfsRefusal(result.stdout.trim(), `neither has its content nor can fetch it.\n${lfsLack}`.trim()));
    });
  };

  return runStep(part, { name: 'fetch', script: heldCommits, args: [revision.start, oldestGit], signal }).andThen(
    (printed) => {
      const held = printed.split('\n').filter(Boolean);
      if (['started', ...commitsOf(revision)].every((needed) => held.includes(needed)))
        return path === undefined ? okAsync() : receive('', { tips: [] });
      // In a shallow copy, a commit does not stand for its ancestors.
      const known = held.includes('shallow') ? [] : held.filter((line) => line !== 'started');
      return withTransferFile(sandbox, (directory) =>
        revision.send(part, known, directory).andThen((shipped) => receive(directory, shipped)),
      );
    },
  );
}

/** Looks the source's commit up. That, and later the transfer, each have the time limit of a step. */
export function supply(origin: Origin, input: WorkspaceOpenInput, options: Settings): Fallible<Resolved> {
  const { stepTimeoutMs, committer } = options;
  const late = new AbortController();
  const signal = input.signal ? AbortSignal.any([input.signal, late.signal]) : late.signal;
  const inTime = <T>(work: Fallible<T>): Fallible<T> => {
    const timer = stepTimeoutMs === undefined ? undefined : setTimeout(() => late.abort(), stepTimeoutMs);
    return new ResultAsync(Promise.resolve(work).finally(() => clearTimeout(timer))).mapErr((error) =>
      late.signal.aborted ? outOfTime('fetch', input.sessionId, stepTimeoutMs) : error,
    );
  };
  return inTime(origin.resolve(input.sandbox, signal)).map((revision) => ({
    ...revision,
    startArguments: [
      commitsOf(revision).join(' '),
      revision.start,
      committer?.name ?? revision.author.name ?? '',
      committer?.email ?? revision.author.email ?? '',
    ],
    fill: (part) => inTime(fill(part, revision, signal)),
  }));
}

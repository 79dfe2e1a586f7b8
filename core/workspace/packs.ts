import { unwrap } from '../support/errors/result.ts';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import type { Session } from './layout.ts';
import packCommits from './scripts/pack-commits.sh.ts';
import packSnapshot from './scripts/pack-snapshot.sh.ts';
import { type PatchSink, streamTo } from './sink.ts';
import { removeTransferFiles, runStep, temporaryPath } from './step.ts';

async function takePack(
  session: Session,
  script: string,
  args: string[],
  write: PatchSink,
): Promise<string | undefined> {
  const path = temporaryPath(session.sandbox);
  let commit: string | undefined;
  try {
    commit = (await unwrap(runStep(session, { name: 'changes', script, args: [path, ...args] }))).trim();
    if (commit === '') return undefined;
    if (!/^[0-9a-f]{40,64}$/.test(commit)) throw new SandboxError('WorkspaceFailed', 'The sandbox named no commit.');
    await unwrap(streamTo(session.sandbox, path, write));
    return commit;
  } finally {
    if (commit !== '') await removeTransferFiles(session.sandbox, path);
  }
}

/** Streams a git pack of the agent's commits, and gives the last. Nothing in it is checked. With none, it does neither. */
export const takeCommits = (session: Session, write: PatchSink): Promise<string | undefined> =>
  takePack(session, packCommits, [], write);

/** The same for a base that is a snapshot of a working tree, which no repository has. `patch` trims it to that file's needs. */
export const takeSnapshotBase = (session: Session, write: PatchSink, patch = ''): Promise<string | undefined> =>
  takePack(session, packSnapshot, [patch], write);

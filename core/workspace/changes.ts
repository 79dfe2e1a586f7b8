import { errAsync } from 'neverthrow';
import { limits } from '../../spec/limits.ts';
import type { Fallible } from '../support/errors/result.ts';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import type { ChangedFile, CheckoutChangesInput, Sandbox } from '../support/generated/types.ts';
import { unknownCheckpoint } from './checkpoints.ts';
import type { Session } from './layout.ts';
import noteRead from './scripts/mark-read.sh.ts';
import writeDiff from './scripts/write-diff.sh.ts';
import writeFileList from './scripts/write-file-list.sh.ts';
import writePatch from './scripts/write-patch.sh.ts';
import { noteChange } from './size.ts';
import { leftOut, removeTransferFiles, runStep, temporaryPath, withTransferFile } from './step.ts';

// A command's output is text and has a cap, so these travel as files.
const produce = (
  session: Session,
  script: string,
  path: string,
  { since, signal }: CheckoutChangesInput,
): Fallible<string> =>
  runStep(session, {
    name: 'changes',
    script,
    args: [path, since ?? ''],
    signal,
    refusals: unknownCheckpoint(session, since),
  });

/**
 * Hands `take` the path of the patch in the sandbox, and what it leads from in the first repository. It counts as read
 * only once that has succeeded.
 */
export function takePatch<T>(
  session: Session,
  take: (path: string, from: string | undefined) => Fallible<T>,
  input: CheckoutChangesInput = {},
): Fallible<T> {
  const path = temporaryPath(session.sandbox);
  const markRead = (printed: string): Fallible<string> =>
    runStep(session, { name: 'changes', script: noteRead, args: [path, ...printed.trim().split(/\s/)] });
  return produce(session, writePatch, path, input)
    .andThen((printed) => {
      const noted = noteChange(session.sandbox);
      return take(path, printed.split(' ', 1)[0])
        .andThrough(() => markRead(printed))
        .andThrough(() => noted)
        .orTee(() => noted);
    })
    .orElse((error) => removeTransferFiles(session.sandbox, path, `${path}.d`).andThen(() => errAsync(error)));
}

export const readPatch = (sandbox: Sandbox, path: string, signal: AbortSignal | undefined): Fallible<Uint8Array> =>
  sandbox.readFile({ path, signal }).mapErr((error) => {
    if (error.code !== 'LimitExceeded') return error;
    const message = `The patch is larger than the ${limits.wholeFileBytes / 2 ** 20} MiB that one call returns. Nothing is lost: \`sandbay diff ${sandbox.id}\` streams a patch of any size. If build output is the cause, add it to .gitignore.`;
    return new SandboxError('LimitExceeded', message, { cause: error });
  });

/** The first file that the patch of one repository names as too large to hold. */
export function firstLeftOut(patch: Uint8Array): string | undefined {
  const [line = ''] = new TextDecoder().decode(patch.subarray(0, 8192)).split('\n', 1);
  return line.startsWith(leftOut) ? line.slice(leftOut.length + 1) : undefined;
}

/** The first bytes of the diff of one path, for the agent. Its seeing the work does not count as reading it. */
export const previewDiff = (
  session: Session,
  within: string,
  length: number,
  signal: AbortSignal,
): Fallible<Uint8Array> =>
  withTransferFile(session.sandbox, (path) =>
    runStep(session, { name: 'changes', script: writeDiff, args: [path, '', within], signal }).andThen(() =>
      session.sandbox.readFile({ path, length, signal }),
    ),
  );

const statuses: Readonly<Record<string, ChangedFile['status']>> = { A: 'added', D: 'deleted' };

const parseFileList = (list: string): Omit<ChangedFile, 'repository'>[] =>
  [...list.matchAll(/(?:R\d+\0([^\0]+)|([A-Z]))\0([^\0]+)\0/g)].map(([, previousPath, letter = '', path = '']) =>
    previousPath ? { path, status: 'renamed', previousPath } : { path, status: statuses[letter] ?? 'modified' },
  );

/** `only` names the repository of a session that has just one. */
export function changedFiles(
  session: Session,
  only: string,
  input: CheckoutChangesInput = {},
): Fallible<ChangedFile[]> {
  const repositoryOf = (file: string): string =>
    session.repositories.find(({ path }) => file.startsWith(`${path}/`))?.path ?? only;
  return withTransferFile(session.sandbox, (path) =>
    produce(session, writeFileList, path, input).andThen(() =>
      session.sandbox.readFile({ path, signal: input.signal }),
    ),
  ).map((list) =>
    parseFileList(new TextDecoder().decode(list)).map((file) => ({ repository: repositoryOf(file.path), ...file })),
  );
}

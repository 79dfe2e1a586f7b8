import type { Fallible } from '../errors/result.ts';
import type { ChangedFile } from '../generated/types.ts';
import type { Worktree } from './layout.ts';
import * as scripts from './scripts/checkout.ts';
import { runStep, withTransferFile } from './step.ts';

interface Output {
  readonly printed: string;
  readonly file: Uint8Array;
}

// A command's output is text and has a cap, so these travel as files.
const produce = (worktree: Worktree, script: string, signal?: AbortSignal): Fallible<Output> =>
  withTransferFile(worktree.sandbox, (path) =>
    runStep(worktree, { name: 'changes', script, args: [path], signal }).andThen((printed) =>
      worktree.sandbox.readFile({ path, signal }).map((file) => ({ printed: printed.trim(), file })),
    ),
  );

/** Hands the patch to `take`. It counts as read only once that has succeeded. */
export const takePatch = <T>(
  worktree: Worktree,
  take: (patch: Uint8Array) => Fallible<T>,
  signal?: AbortSignal,
): Fallible<T> =>
  produce(worktree, scripts.writePatch, signal).andThen(({ printed: tree, file }) =>
    take(file).andThrough(() => runStep(worktree, { name: 'changes', script: scripts.markRead, args: [tree] })),
  );

const statuses: Readonly<Record<string, ChangedFile['status']>> = { A: 'added', D: 'deleted' };

const parseFileList = (list: string): ChangedFile[] =>
  [...list.matchAll(/(?:R\d+\0([^\0]+)|([A-Z]))\0([^\0]+)\0/g)].map(([, previousPath, letter = '', path = '']) =>
    previousPath ? { path, status: 'renamed', previousPath } : { path, status: statuses[letter] ?? 'modified' },
  );

export const changedFiles = (worktree: Worktree, signal?: AbortSignal): Fallible<ChangedFile[]> =>
  produce(worktree, scripts.writeFileList, signal).map(({ file }) => parseFileList(new TextDecoder().decode(file)));

export const isUnread = (worktree: Worktree): Fallible<boolean> =>
  runStep(worktree, { name: 'changes', script: scripts.checkUnread }).map((printed) => printed !== '');

import { workingTreeOptions } from '../../support/generated/checks.ts';
import type { WorkingTreeOptions, WorkspaceSource } from '../../support/generated/types.ts';
import { sourceHandle } from './origin.ts';

/** A project on the caller's machine as it is now, with its uncommitted changes. It is only read. */
export const workingTree = (options: WorkingTreeOptions): WorkspaceSource =>
  sourceHandle('workingTree', workingTreeOptions, options, async () =>
    (await import('./uncommitted.ts')).workingTreeOrigin(options),
  );

import { workingTreeOptions } from '../../generated/checks.ts';
import type { WorkingTreeOptions, WorkspaceSource } from '../../generated/types.ts';
import { sourceHandle } from './origin.ts';

/** A project on the caller's machine as it is now, with its uncommitted changes. It is only read. */
export const workingTree = (options: WorkingTreeOptions): WorkspaceSource =>
  sourceHandle('workingTree', workingTreeOptions, options, async () =>
    (await import('./uncommitted.ts')).workingTreeOrigin(options),
  );

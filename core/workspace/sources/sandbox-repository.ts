import { sandboxRepositoryOptions } from '../../support/generated/checks.ts';
import type { SandboxRepositoryOptions, WorkspaceSource } from '../../support/generated/types.ts';
import { sourceHandle } from './origin.ts';

/** A git repository that is already in the sandbox, as a source. It is only read. */
export const sandboxRepository = (options: SandboxRepositoryOptions): WorkspaceSource =>
  sourceHandle('sandboxRepository', sandboxRepositoryOptions, options, async () =>
    (await import('./inside.ts')).sandboxOrigin(options),
  );

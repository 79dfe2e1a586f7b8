import { gitRepositoryOptions } from '../../support/generated/checks.ts';
import type { GitRepositoryOptions, WorkspaceSource } from '../../support/generated/types.ts';
import { sourceHandle } from './origin.ts';

/** A repository on a git server, as a source. Its credentials never enter the sandbox. */
export const gitRepository = (options: GitRepositoryOptions): WorkspaceSource =>
  sourceHandle('gitRepository', gitRepositoryOptions, options, async () =>
    (await import('./remote/server.ts')).serverOrigin(options),
  );

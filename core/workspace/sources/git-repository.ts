import { gitRepositoryOptions } from '../../generated/checks.ts';
import type { GitRepositoryOptions, WorkspaceSource } from '../../generated/types.ts';
import { invalidInput } from '../../validation/explain.ts';
import { sourceHandle } from './origin.ts';

/** A repository on a git server, as a source. Its credentials never enter the sandbox. */
export const gitRepository = (options: GitRepositoryOptions): WorkspaceSource =>
  sourceHandle('gitRepository', async () => {
    const problem = gitRepositoryOptions(options);
    if (problem) throw invalidInput('gitRepository', problem);
    return (await import('./remote/server.ts')).serverOrigin(options);
  });

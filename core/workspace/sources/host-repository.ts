import { hostRepositoryOptions } from '../../generated/checks.ts';
import type { HostRepositoryOptions, WorkspaceSource } from '../../generated/types.ts';
import { invalidInput } from '../../validation/explain.ts';
import { sourceHandle } from './origin.ts';

/** A git repository on the caller's machine, as a source. It is only read. */
export const hostRepository = (options: HostRepositoryOptions): WorkspaceSource =>
  sourceHandle('hostRepository', async () => {
    const problem = hostRepositoryOptions(options);
    if (problem) throw invalidInput('hostRepository', problem);
    return (await import('./caller.ts')).hostOrigin(options);
  });

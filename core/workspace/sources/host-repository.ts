import { resolve } from 'node:path';
import { attempt } from '../../errors/result.ts';
import { hostRepositoryOptions } from '../../generated/checks.ts';
import type { HostRepositoryOptions, WorkspaceSource } from '../../generated/types.ts';
import { invalidInput } from '../../validation/explain.ts';
import { sourceHandle } from './origin.ts';

/** A git repository on the caller's machine, as a source. It is only read. */
export const hostRepository = (options: HostRepositoryOptions): WorkspaceSource =>
  sourceHandle('hostRepository', async () => {
    const problem = hostRepositoryOptions(options);
    if (problem) throw invalidInput('hostRepository', problem);
    const path = resolve(options.path);
    const { safeName } = await import('../../sandbox/safe-name.ts');
    return {
      name: safeName(path),
      resolve: (signal) =>
        attempt(async () => {
          const { resolveRevision } = await import('./revision.ts');
          return resolveRevision({ path, signal }, options.ref ?? 'HEAD');
        }),
    };
  });

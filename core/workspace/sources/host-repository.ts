import { hostRepositoryOptions } from '../../support/generated/checks.ts';
import type { HostRepositoryOptions, WorkspaceSource } from '../../support/generated/types.ts';
import { sourceHandle } from './origin.ts';

/** A git repository on the caller's machine, as a source. It is only read. */
export const hostRepository = (options: HostRepositoryOptions): WorkspaceSource =>
  sourceHandle('hostRepository', hostRepositoryOptions, options, async () =>
    (await import('./caller.ts')).hostOrigin(options),
  );

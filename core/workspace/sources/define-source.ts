import { sourceDefinition } from '../../support/generated/checks.ts';
import type { SourceDefinition, WorkspaceSource } from '../../support/generated/types.ts';
import { sourceHandle } from './origin.ts';

/** A source of your own: a name, and a function that fetches a commit in the sandbox. */
export const defineSource = (options: SourceDefinition): WorkspaceSource =>
  sourceHandle('defineSource', sourceDefinition, options, async () =>
    (await import('./inside.ts')).definedOrigin(options),
  );

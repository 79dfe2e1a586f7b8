import { attempt, unwrap } from '../errors/result.ts';
import { workspaceOptions } from '../generated/checks.ts';
import { guardWorkspace } from '../generated/guards.ts';
import type { Checkout, Workspace, WorkspaceOpenInput, WorkspaceOptions } from '../generated/types.ts';
import { invalidInput } from '../validation/explain.ts';
import { guard } from '../validation/guard.ts';
import { loadOrigin } from './sources/origin.ts';

async function open(options: WorkspaceOptions, input: WorkspaceOpenInput): Promise<Checkout> {
  const problem = workspaceOptions(options);
  if (problem) throw invalidInput('createWorkspace', problem);
  if (typeof input.sandbox.exec !== 'function' || typeof input.sandbox.root !== 'string') {
    const expected = 'a sandbox, as `create` or `resume` gives inside its Result';
    throw invalidInput('open', { path: ['sandbox'], expected, actual: input.sandbox });
  }
  const [origin, { openCheckout }] = await Promise.all([loadOrigin(options.source), import('./open.ts')]);
  return unwrap(openCheckout(origin, options.committer, input));
}

/** Describes the code that sessions work on. It does no I/O: `open` checks the options. */
export const createWorkspace = (options: WorkspaceOptions): Workspace =>
  guardWorkspace(guard, { open: (input) => attempt(() => open(options, input)) });

import { attempt, type Fallible } from '../support/errors/result.ts';
import { workspaceOptions } from '../support/generated/checks.ts';
import { guardWorkspace } from '../support/generated/guards.ts';
import type { Sandbox, Workspace, WorkspaceOptions } from '../support/generated/types.ts';
import { invalidInput } from '../support/validation/explain.ts';
import { guard } from '../support/validation/guard.ts';

/** Describes the code that sessions work on. It does no I/O: each operation checks the options. */
export function createWorkspace(options: WorkspaceOptions): Workspace {
  const checked = <T>(load: () => Promise<T>): Fallible<T> =>
    attempt(() => {
      const problem = workspaceOptions(options);
      if (problem) throw invalidInput('createWorkspace', problem);
      return load();
    });
  const loadPlan = () => import('./plan.ts').then(({ plan }) => plan(options));
  const prepare = <T>(operation: string, sandbox: Sandbox, load: () => Promise<T>): Fallible<T> =>
    checked(() => {
      if (typeof sandbox.exec !== 'function' || typeof sandbox.root !== 'string') {
        const expected = 'a sandbox, as `create` or `resume` gives inside its Result';
        throw invalidInput(operation, { path: ['sandbox'], expected, actual: sandbox });
      }
      return load();
    });

  return guardWorkspace(guard, {
    open: (input) =>
      prepare('open', input.sandbox, () => Promise.all([import('./open.ts'), loadPlan()])).andThen(
        ([{ openCheckout }, planned]) => openCheckout(planned, options, input),
      ),
    template: (input) =>
      checked(() => Promise.all([import('./template/template.ts'), loadPlan()])).andThen(
        ([{ workspaceTemplate }, planned]) => workspaceTemplate(planned, options, input),
      ),
    close: (input) =>
      prepare('close', input.sandbox, () => import('./closed.ts')).andThen(({ closeById }) =>
        closeById(input, options),
      ),
    recover: (input) =>
      prepare('recover', input.sandbox, () => import('./closed.ts')).andThen(({ recover }) => recover(input, options)),
  });
}

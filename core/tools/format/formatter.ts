import { messageOf } from '../../support/errors/convert.ts';
import { attempt, type Fallible } from '../../support/errors/result.ts';
import { escapeControls } from '../../support/escape-controls.ts';
import { formatterOptions } from '../../support/generated/checks.ts';
import type { FormatEvent, FormatterOptions, ToolContext, ToolHooks } from '../../support/generated/types.ts';
import { invalidInput } from '../../support/validation/explain.ts';
import { shown } from '../paths.ts';
import type { NoRun, Plan, Run } from './plan.ts';

type Outcome = Pick<NoRun, 'type' | 'reason'> | { readonly type: 'rewrote' } | undefined;

async function carryOut(context: ToolContext, path: string, run: Run, timeoutMs = 20_000): Promise<Outcome> {
  try {
    const [{ hasLapsed, isDropped }, { format }] = await Promise.all([import('./plan.ts'), import('./run.ts')]);
    if (await isDropped(context, path, run)) return undefined;
    if (await hasLapsed(context, path, run)) {
      return { type: 'skipped', reason: 'Its configuration changed after it was approved.' };
    }
    return (await format(context, path, run, timeoutMs)) ? { type: 'rewrote' } : undefined;
  } catch (error) {
    return { type: 'failed', reason: messageOf(error) };
  }
}

function describe(outcome: NonNullable<Outcome>, name: string, file: string): string {
  if (outcome.type === 'rewrote') return `${name} reformatted ${file}. Read it again before you edit it.`;
  const verb = outcome.type === 'failed' ? 'could not format' : 'did not run on';
  return `The write was done, but ${name} ${verb} ${file}. ${outcome.reason}`;
}

/** Hooks for `codingTools` that format each file after it is written. */
export function formatter(options: FormatterOptions = {}): ToolHooks {
  const plans = new WeakMap<ToolContext, Fallible<Plan>>();
  // An aborted call gives up its locks at once, while its file may still have to be put back.
  const abandoned = new Set<{ readonly path: string; readonly done: Promise<Outcome> }>();

  async function track(context: ToolContext, path: string, run: Run): Promise<Outcome> {
    const entry = { path, done: carryOut(context, path, run, options.timeoutMs) };
    const abandon = (): void => void abandoned.add(entry);
    context.signal.addEventListener('abort', abandon);
    const outcome = await entry.done;
    context.signal.removeEventListener('abort', abandon);
    abandoned.delete(entry);
    return outcome;
  }

  return {
    async beforeWrite(path, context) {
      const problem = formatterOptions(options);
      if (problem) throw invalidInput('formatter', problem);
      for (const entry of abandoned) if (entry.path === path) await entry.done;
      const pending =
        plans.get(context) ?? attempt(async () => (await import('./plan.ts')).approvedPlan(options, context));
      plans.set(context, pending);
      const plan = await pending;
      if (plan.isOk()) return undefined;
      if (plan.error.code !== 'Declined') throw plan.error;
      return { refuse: plan.error.message };
    },

    async afterWrite(path, context) {
      const step = (await plans.get(context)?.unwrapOr(undefined))?.get(path);
      if (step === undefined) return undefined;
      const outcome = 'argv' in step ? await track(context, path, step) : step;
      if (outcome === undefined) return undefined;
      const { name } = step.formatter;
      const message = describe(outcome, name, shown(context.root, path));
      const event: FormatEvent = { type: outcome.type, path, formatter: name, message: escapeControls(message) };
      void attempt(() => options.onEvent?.(event));
      return message;
    },
  };
}

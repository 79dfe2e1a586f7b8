import { messageOf } from '../../support/errors/convert.ts';
import { unwrap } from '../../support/errors/result.ts';
import type { FormatterOptions, ToolContext } from '../../support/generated/types.ts';
import { internalsOf } from '../../workspace/internals.ts';
import { removedPaths } from '../hooks.ts';
import { shown } from '../paths.ts';
import { builtins, type Candidate } from './builtins.ts';
import { type Configuration, configures, type Survey, survey } from './project.ts';

export interface Run {
  readonly formatter: Candidate;
  readonly argv: readonly string[];
  /** Present if it needs approval: why, and the configuration that the answer is about. */
  readonly asks?: { readonly reason: string; readonly configuration: Configuration };
}

export interface NoRun {
  readonly formatter: Candidate;
  readonly type: 'failed' | 'skipped';
  readonly reason: string;
}

/** What will be done to each file once it is written. */
export type Plan = ReadonlyMap<string, Run | NoRun>;

async function stepFor(
  path: string,
  options: FormatterOptions,
  context: ToolContext,
  files: Survey,
): Promise<Run | NoRun | undefined> {
  const candidates: Candidate[] = [...(options.formatters ?? []), ...(options.builtins === false ? [] : builtins)];
  let failure: NoRun | undefined;
  for (const formatter of candidates) {
    if (!formatter.extensions.some((ending) => path.toLowerCase().endsWith(ending.toLowerCase()))) continue;
    try {
      const project = await files.project();
      if (formatter.when && !(await formatter.when(project))) continue;
      const argv = await formatter.command(path, project);
      if (!Array.isArray(argv) || argv.length === 0 || argv.some((word) => typeof word !== 'string')) {
        throw new Error('Its `command` must return a list of strings: the program and its arguments.');
      }
      const objection = await internalsOf(context.sandbox).gate?.objection(argv);
      if (objection === undefined) return { formatter, argv };
      const { decision, reason } = objection;
      if (decision === 'deny') return { formatter, type: 'skipped', reason };
      return { formatter, argv, asks: { reason, configuration: await files.configuration(formatter, path) } };
    } catch (error) {
      failure ??= { formatter, type: 'failed', reason: messageOf(error) };
      // A broken package.json must not hide biome.json, but no other formatter stands in for the user's.
      if (!builtins.includes(formatter)) break;
    }
  }
  return failure;
}

const changedBy = ({ paths, root }: ToolContext, file: string, { formatter }: Run): string[] =>
  paths.filter((path) => configures(formatter, root, file, path));

/** Chooses the formatters of a call, and asks one question for all that need it. Throws if the answer is no. */
export async function approvedPlan(options: FormatterOptions, context: ToolContext): Promise<Plan> {
  const { sandbox, root, paths, tool, signal } = context;
  const files = survey(context);
  const steps = await Promise.all(
    paths.map((path) => (removedPaths.of(context)?.has(path) ? undefined : stepFor(path, options, context, files))),
  );
  const plan = new Map(paths.flatMap((path, index) => (steps[index] ? [[path, steps[index]] as const] : [])));
  const asking = [...plan].flatMap(([path, step]) =>
    'argv' in step && step.asks ? [{ path, ...step, ...step.asks }] : [],
  );
  const gate = internalsOf(sandbox).gate;
  if (gate === undefined || asking.length === 0) return plan;

  const list = (items: readonly string[], separator = ', '): string => [...new Set(items)].join(separator);
  const named = (some: readonly string[]): string => list(some.map((path) => shown(root, path)));
  const changed = asking.flatMap((run) => changedBy(context, run.path, run));
  const reasons = [
    `${tool} changes ${named(paths)}, and then ${list(asking.map(({ formatter }) => formatter.name))} would run, which can run the project's code.`,
    ...(changed.length > 0 ? [`This write changes the formatter's configuration: ${named(changed)}.`] : []),
    ...asking.map(({ reason }) => reason),
  ];
  // The configuration that such a write leaves is not known yet, so no answer stands for it.
  const subjects = (changed.length > 0 ? [] : asking).map(({ path, formatter, argv, configuration }) =>
    JSON.stringify([formatter.name, root, argv.map((word) => word.split(path)), configuration]),
  );
  const commands = asking.map(({ argv }) => argv);
  await unwrap(gate.askAhead({ commands, subjects, cwd: root, reason: list(reasons, ' '), signal }));
  return plan;
}

/** Whether something other than this call has changed the configuration since the question. */
export async function hasLapsed(context: ToolContext, file: string, run: Run): Promise<boolean> {
  if (run.asks === undefined) return false;
  const before = run.asks.configuration;
  const now = await survey(context).configuration(run.formatter, file);
  const announced = changedBy(context, file, run);
  return Object.keys({ ...before, ...now }).some((path) => before[path] !== now[path] && !announced.includes(path));
}

/** Whether this call took away the configuration that the formatter was chosen by. */
export async function isDropped(context: ToolContext, file: string, run: Run): Promise<boolean> {
  if (run.formatter.when === undefined || changedBy(context, file, run).length === 0) return false;
  return !(await run.formatter.when(await survey(context).project()));
}

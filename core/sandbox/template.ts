import type { Registries } from '../gateway/registries/index.ts';
import { messageOf } from '../support/errors/convert.ts';
import { attempt, type Fallible, unlessAborted } from '../support/errors/result.ts';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import type { Sandbox, Template } from '../support/generated/types.ts';
import type { Driver } from '../support/seam/driver.ts';
import { defaultRegistries, publicOnly, whilePreparing } from './preparing-network.ts';

export interface Preparation {
  readonly template: Template;
  readonly registries: Registries | undefined;
  readonly signal: AbortSignal | undefined;
  /** Other sandboxes will get copies of the files. */
  readonly stored: boolean;
}

export const preparationOf = (
  driver: Driver,
  template: Template,
  run: Pick<Preparation, 'signal' | 'stored'>,
): Fallible<Preparation> => defaultRegistries(driver, template).map((registries) => ({ template, registries, ...run }));

/** What a template is given, which its result may hold. The order of a list or of variables does not count. */
export function givenTo({ template: { network, env = {} }, registries }: Preparation): string {
  const { mode, ...lists } = network ?? registries?.network ?? publicOnly;
  const reach = Object.entries(lists).flatMap(([name, list]) => (list ?? []).map((entry) => `${name} ${entry}`));
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  return JSON.stringify([mode, [...new Set(reach)].sort(), registries?.identity, variables.sort()]);
}

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;

// By shape, since the user's neverthrow can be another copy.
const isErr = (value: unknown): value is { error: unknown } => isObject(value) && 'isErr' in value && 'error' in value;

/** Throws if what a template gave is an error, or the result of a command that failed. */
export function requireSuccess(outcome: unknown): void {
  if (isErr(outcome)) throw outcome.error;
  const result = isObject(outcome) && 'isOk' in outcome && 'value' in outcome ? outcome.value : outcome;
  if (!isObject(result) || !('exitCode' in result) || typeof result.exitCode !== 'number' || result.exitCode === 0)
    return;
  const said = 'stderr' in result && typeof result.stderr === 'string' ? result.stderr.trim().slice(-2000) : '';
  const why = 'outOfMemory' in result && result.outOfMemory ? ', at the sandbox’s memory limit' : '';
  throw new Error(`its command exited with code ${result.exitCode}${why}.${said && `\n${said}`}`);
}

function runTemplate(template: Template, context: Parameters<Template['prepare']>[0]): Fallible<void> {
  const prepared = attempt(async () => {
    try {
      requireSuccess(await template.prepare(context));
    } catch (cause) {
      const name = template.name === undefined ? 'The template' : `Template "${template.name}"`;
      const details = cause instanceof SandboxError && cause.code === 'SetupFailed' ? cause.details : {};
      throw new SandboxError('TemplateFailed', `${name} failed: ${messageOf(cause)}`, { cause, details });
    }
  });
  return unlessAborted(prepared, context.signal);
}

export const prepare = (sandbox: Sandbox, { template, registries, signal, stored }: Preparation): Fallible<void> =>
  whilePreparing(sandbox, template.network, registries, () => runTemplate(template, { sandbox, signal, stored }));

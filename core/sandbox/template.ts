import { messageOf } from '../errors/convert.ts';
import { attempt, type Fallible, unlessAborted } from '../errors/result.ts';
import { SandboxError } from '../errors/sandbox-error.ts';
import type { Template } from '../generated/types.ts';

// By shape, since the user's neverthrow can be another copy.
const isErr = (value: unknown): value is { error: unknown } =>
  typeof value === 'object' && value !== null && 'isErr' in value && 'error' in value;

export function runTemplate(template: Template, context: Parameters<Template['prepare']>[0]): Fallible<void> {
  const prepared = attempt(async () => {
    try {
      const outcome = await template.prepare(context);
      if (isErr(outcome)) throw outcome.error;
    } catch (cause) {
      const name = template.name === undefined ? 'The template' : `Template "${template.name}"`;
      const details = cause instanceof SandboxError && cause.code === 'SetupFailed' ? cause.details : {};
      throw new SandboxError('TemplateFailed', `${name} failed: ${messageOf(cause)}`, { cause, details });
    }
  });
  return unlessAborted(prepared, context.signal);
}

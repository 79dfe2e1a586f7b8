import { errAsync, okAsync } from 'neverthrow';
import type { Fallible } from '../support/errors/result.ts';
import { whenMissing } from '../support/errors/result.ts';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import type { RealpathInput, Sandbox } from '../support/generated/types.ts';

const ifPresent = <T>(result: Fallible<T>): Fallible<T | undefined> => result.orElse(whenMissing(undefined));

/** A dangling link fails: taken for a free path, a write through it could land anywhere. */
export function realpathIfPresent(sandbox: Sandbox, input: RealpathInput): Fallible<string | undefined> {
  const dangling = (): SandboxError =>
    new SandboxError('NotFound', `Cannot resolve ${input.path}: it is a link to something that does not exist.`, {
      operation: 'realpath',
    });
  return ifPresent(sandbox.realpath(input)).andThen((resolved) =>
    resolved !== undefined
      ? okAsync(resolved)
      : ifPresent(sandbox.stat({ ...input, follow: false })).andThen((entry) =>
          entry === undefined ? okAsync(undefined) : errAsync(dangling()),
        ),
  );
}

import { errAsync } from 'neverthrow';
import type { Fallible } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { Sandbox } from '../../support/generated/types.ts';
import { invalidInput } from '../../support/validation/explain.ts';
import { type Auth, offer, remoteOf } from './remote.ts';
import { runGit } from './run.ts';

export interface CloneInput {
  readonly url: string;
  readonly directory: string;
  /** A branch or a tag. */
  readonly ref?: string | undefined;
  readonly depth: number | 'full';
  readonly auth?: Auth | undefined;
}

/** The token is in the environment of this one command, and is offered to the URL's own server alone. */
export function clone(sandbox: Sandbox, input: CloneInput): Fallible<void> {
  const { ref, depth, directory } = input;
  if (depth !== 'full' && !(Number.isInteger(depth) && depth > 0)) {
    const expected = 'a positive integer or "full"';
    return errAsync(invalidInput('clone', { path: ['depth'], expected, actual: depth }));
  }
  const { url, login } = remoteOf(input.url, input.auth);
  if (login && /[\r\n]/.test(login.username + login.token)) {
    const message = 'Cannot clone: the user name or the token has a line break in it.';
    return errAsync(new SandboxError('InvalidInput', message, { operation: 'clone' }));
  }
  const { settings, env } = offer(login);
  const options = [...(ref ? [`--branch=${ref}`] : []), ...(depth === 'full' ? [] : [`--depth=${depth}`])];
  return runGit(sandbox, {
    action: 'clone',
    argv: ['git', ...settings, 'clone', '--quiet', ...options, '--', url, directory],
    env,
    // A URL can also carry a token as its user name.
    secret: login?.token || login?.username,
  }).map(() => {});
}

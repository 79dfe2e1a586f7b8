import { unescape as percentDecode } from 'node:querystring';
import { errAsync } from 'neverthrow';
import type { Fallible } from '../errors/result.ts';
import { SandboxError } from '../errors/sandbox-error.ts';
import type { Sandbox } from '../generated/types.ts';
import { invalidInput } from '../validation/explain.ts';
import { runGit } from './run.ts';

interface Auth {
  readonly username?: string | undefined;
  readonly token: string;
}

export interface CloneInput {
  readonly url: string;
  readonly directory: string;
  /** A branch or a tag. */
  readonly ref?: string | undefined;
  readonly depth: number | 'full';
  readonly auth?: Auth | undefined;
}

interface Remote {
  readonly url: string;
  readonly login?: { readonly origin: string; readonly username: string; readonly token: string };
}

/** Takes credentials out of the URL, where git would show and store them. */
function remoteOf({ url, auth }: CloneInput): Remote {
  const parsed = /^https?:/i.test(url) ? URL.parse(url) : null;
  if (parsed === null) return { url };
  const [user, password] = [percentDecode(parsed.username), percentDecode(parsed.password)];
  parsed.username = '';
  parsed.password = '';
  // A token that was read from a file ends in a line break.
  const token = auth?.token?.trim() || password;
  if (!token && !user) return { url };
  return {
    url: parsed.href,
    login: { origin: parsed.origin, username: auth?.username ?? (user || 'x-access-token'), token },
  };
}

const helper = String.raw`!f() { printf 'username=%s\npassword=%s\n' "$SANDBAY_GIT_USER" "$SANDBAY_GIT_TOKEN"; }; f`;

/** The token is in the environment of this one command, and is offered to the URL's own server alone. */
export function clone(sandbox: Sandbox, input: CloneInput): Fallible<void> {
  const { ref, depth, directory } = input;
  if (depth !== 'full' && !(Number.isInteger(depth) && depth > 0)) {
    const expected = 'a positive integer or "full"';
    return errAsync(invalidInput('clone', { path: ['depth'], expected, actual: depth }));
  }
  const { url, login } = remoteOf(input);
  if (login && /[\r\n]/.test(login.username + login.token)) {
    const message = 'Cannot clone: the user name or the token has a line break in it.';
    return errAsync(new SandboxError('InvalidInput', message, { operation: 'clone' }));
  }
  // The empty helper drops the account's own, which might store the token.
  const settings = login ? ['-c', 'credential.helper=', '-c', `credential.${login.origin}.helper=${helper}`] : [];
  const options = [...(ref ? [`--branch=${ref}`] : []), ...(depth === 'full' ? [] : [`--depth=${depth}`])];
  return runGit(sandbox, {
    action: 'clone',
    argv: ['git', ...settings, 'clone', '--quiet', ...options, '--', url, directory],
    env: login && { SANDBAY_GIT_USER: login.username, SANDBAY_GIT_TOKEN: login.token },
    // A URL can also carry a token as its user name.
    secret: login?.token || login?.username,
  }).map(() => {});
}

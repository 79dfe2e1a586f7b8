import { checkAborted, SandboxError } from '../../../support/errors/sandbox-error.ts';
import { type Auth, isHttp, offer, type Remote, redact, refused, remoteOf } from '../../git/remote.ts';
import { gitFailure, gitOnline, type Repository, type RunGit } from '../git.ts';

/** No message here repeats the URL, which may hold a token. */
export function checkedRemote(given: string, auth?: Auth): Remote {
  const url = given.trim();
  const refuse = (why: string): SandboxError =>
    new SandboxError('InvalidInput', `Cannot use the repository's URL: ${why}`, { details: { field: 'url' } });
  if (isHttp(url) && (!URL.canParse(url) || /[?#]/.test(url))) {
    throw refuse('it is malformed, or has "?" or "#" in it. Percent-encode a token, or give it in `credentials`.');
  }
  if (!isHttp(url) && (auth?.token || /:\/\/[^/]*:[^/]*@/.test(url))) {
    throw refuse('a token works only over HTTP(S). Use such a URL, or leave the token out.');
  }
  const remote = remoteOf(url, auth);
  if (remote.login && /[\0\r\n]/.test(remote.login.username + remote.login.token)) {
    throw refuse('the user name or the token has a line break in it.');
  }
  return remote;
}

export function remoteFailure(
  remote: Remote,
  step: 'fetch' | 'publish',
  said: string,
  denied = refused.test(said),
): SandboxError {
  const stderr = redact(remote, said.trim());
  const advice = denied ? '\nGive `credentials` that may do this, or sign git in to that server.' : '';
  const message = `Cannot ${step === 'fetch' ? 'fetch' : 'publish to'} ${remote.url}: ${stderr}${advice}`;
  const code = denied
    ? 'Authentication'
    : /not found|does not appear to be a git/i.test(said)
      ? 'NotFound'
      : 'WorkspaceFailed';
  return new SandboxError(code, message, { details: { step, url: remote.url, stderr } });
}

/** Runs the caller's git with the remote's credentials, which only its environment holds. */
export const gitWith =
  (repository: Repository, remote: Remote): RunGit =>
  async (args, input) => {
    const { settings, env } = offer(remote.login);
    const signedIn = { ...repository, env: { ...repository.env, ...env, GIT_TERMINAL_PROMPT: '0' } };
    const result = await gitOnline(signedIn, ['-c', 'core.hooksPath=/dev/null', ...settings, ...args], input);
    checkAborted(repository.signal);
    if (result.code === 'ENOENT') throw gitFailure(repository, result);
    return result;
  };

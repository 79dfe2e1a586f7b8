import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { RequestTransformation, Sandbox } from '../../support/generated/types.ts';
import type { Token } from './survey.ts';

/** Reading is all that an install needs, and an install runs the scripts of strangers. */
const readingMethods = ['GET', 'HEAD'];

/** The last rule to match wins, so the longest path comes last. */
export const rulesFor = (tokens: readonly Token[]): RequestTransformation[] =>
  tokens
    .toSorted((a, b) => a.path.length - b.path.length)
    .map(({ host, port, path, plain, header, placeholder, value }) => ({
      match: {
        host,
        port,
        path: { startsWith: path },
        method: readingMethods,
        headers: [{ key: { exact: header }, value: { exact: placeholder } }],
      },
      transform: { headers: { [header]: value } },
      ...(plain && { allowPlainHttp: true }),
    }));

export const withdrawn = (rules: readonly RequestTransformation[]): RequestTransformation[] =>
  rules.map(({ match }) => ({ match, transform: { headers: {} } }));

/** Adds to a failure the likely cause that the package manager's own output cannot know. */
export function explainWithheld(error: SandboxError, sandbox: Sandbox, tokens: readonly Token[]): SandboxError {
  if (tokens.length === 0 || (error.code !== 'Failed' && error.code !== 'TemplateFailed')) return error;
  const hosts = [...new Set(tokens.map(({ host }) => host))].join(', ');
  const note = `Your tokens for ${hosts} stayed outside, since the provider "${sandbox.provider}" cannot broker them. If a registry asked for one, use a jail, or pass a token in a variable that the project's own settings name.`;
  const { operation, retryable, details, cause } = error;
  return new SandboxError(error.code, `${error.message}\n${note}`, { operation, retryable, details, cause });
}

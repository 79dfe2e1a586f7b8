import { stripVTControlCharacters } from 'node:util';
import type { ErrorCode } from '../../../spec/errors.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';

/** How a run of the program ended. */
export interface Ending {
  readonly code?: string | undefined;
  readonly exitCode?: number | undefined;
  readonly stderr: string;
}

const signIn = 'Run `coder login`, or give `url` and `token`.';
const unanswered =
  'It asked a question. Give every parameter a value, through `parameters`, a preset or `useParameterDefaults`.';

/** The first match counts. Coder prints no status code, so its sentences are all there is to go by. */
const failures: readonly (readonly [RegExp, ErrorCode, string?])[] = [
  // These go on with a template's own words, which may look like any of the others.
  [/^(watch build|prepare build: dry-run workspace): (?!fetch:|begin streaming logs:)/, 'Failed'],
  [/not logged in|signed out|session has expired|'coder login/i, 'Authentication', signIn],
  [/unrecognized subcommand|unknown flag/, 'Unsupported', 'Coder’s CLI is too old for this. Update it.'],
  [/workspace (".*" )?already exists/i, 'AlreadyExists'],
  [/select an organization|multiple templates found|template is in organization/, 'InvalidInput', 'Set `create.org`.'],
  [/organization ".*" not found/, 'NotFound', 'Check `create.org`.'],
  [
    /no templates? found|get template (version )?by name: \]\nResource not found/,
    'NotFound',
    'See `coder templates list`.',
  ],
  [/^Forbidden\.|^Unauthorized to|not authorized/im, 'PermissionDenied'],
  [/must be started/i, 'Unavailable', 'Start it, or set `ensureStarted`.'],
  [/build is already active|dial tcp/i, 'Unavailable'],
  // A proxy's page in place of the deployment's answer, or a request that broke off.
  [/unexpected non-JSON response|empty response body|\b(Get|Post|Put|Patch) "https?:|^watch build:/, 'Unavailable'],
  // A line of text meets a closed stdin, and a list of choices meets no terminal.
  [/(^|: )EOF$|add reader to epoll interest list|could not open a new TTY/, 'InvalidInput', unanswered],
];

const shownCharacters = 2000;

/** Has no `cause`, since execa's errors hold all of the output. */
export function failureOf(command: string, { exitCode, stderr }: Ending, fallback: ErrorCode): SandboxError {
  const plain = stripVTControlCharacters(stderr).trim();
  const said = /^Encountered an error running .*\nerror: ([\s\S]*)/m.exec(plain)?.[1]?.slice(0, shownCharacters);
  const reason = (said ?? plain.slice(-shownCharacters)).trim() || `it ended with ${exitCode ?? 'a signal'}`;
  const [, code = fallback, remedy = ''] = failures.find(([pattern]) => pattern.test(reason)) ?? [];
  const words = reason.replace(/^Trace=\[(.*)\]\n/, '$1').replace(/\.$/, '');
  const message = `\`coder ${command}\` failed: ${words}. ${remedy}`.trimEnd();
  return new SandboxError(code, message, { details: { exitCode, stderr: plain.slice(-shownCharacters) } });
}

/** Where `create` or `start` has printed this, it would wait for ever. */
export function externalLogin(command: string, stdout: string): SandboxError | undefined {
  const asked = /You must authenticate with (.+) to create a workspace with this template\. Visit:\s+(\S+)\s/;
  const [, service, url] = asked.exec(stripVTControlCharacters(stdout)) ?? [];
  if (url === undefined) return undefined;
  const message = `\`coder ${command}\` needs you to sign in to ${service} for its template. Visit ${url}, and try again.`;
  return new SandboxError('Authentication', message);
}

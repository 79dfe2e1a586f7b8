import { err, ok, type Result } from 'neverthrow';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import type { RequestTransformation } from '../support/generated/types.ts';

export interface SecretUse {
  /** The variable that holds its placeholder. */
  readonly name: string;
  readonly host: string;
  /** Default: every port. */
  readonly port?: number;
}

/** A key that programs in the sandbox can use with one host, and never see. */
export interface Secret extends SecretUse {
  readonly value: string;
}

/** Where APIs take a key: a header, and what stands before the key in it. */
const carriers = [
  ['x-api-key', ''],
  ['api-key', ''],
  ['x-goog-api-key', ''],
  ['authorization', 'Bearer '],
  ['authorization', 'bearer '],
  ['authorization', 'token '],
  // The gateway applies this one inside the base64 too, to the user or the password.
  ['authorization', 'Basic '],
] as const;

/** Always the same, so that a secret given again replaces its rules, and running programs go on working. */
export const placeholderFor = (name: string): string => `sandbay-placeholder-${name}`;

/** Takes a secret's value from the caller's variable of that name. No message repeats the value. */
export function readSecret(use: SecretUse, env: NodeJS.ProcessEnv): Result<Secret, SandboxError> {
  const { name } = use;
  const refuse = (problem: string): Result<Secret, SandboxError> =>
    err(new SandboxError('InvalidInput', `Cannot use your variable ${name} as a secret: ${problem}`));
  const value = Object.hasOwn(env, name) ? env[name]?.trim() : undefined;
  if (value === undefined) return refuse('it is not set. Export it.');
  if (value === '') return refuse('it is empty. Set it to the key.');
  if (/[^ -~]/.test(value)) {
    return refuse('it has a line break or another character that a header cannot carry. Set it to the key alone.');
  }
  return ok({ ...use, value });
}

export const placeholders = (secrets: readonly Secret[]): Record<string, string> =>
  Object.fromEntries(secrets.map(({ name }) => [name, placeholderFor(name)]));

export const swaps = (secrets: readonly Secret[]): RequestTransformation[] =>
  secrets.flatMap(({ name, host, port, value }) =>
    carriers.map(([header, scheme]) => ({
      match: { host, port, headers: [{ key: { exact: header }, value: { exact: scheme + placeholderFor(name) } }] },
      transform: { headers: { [header]: scheme + value } },
    })),
  );

import { err, errAsync, ok, okAsync, Result } from 'neverthrow';
import type { Fallible } from '../errors/result.ts';
import { SandboxError } from '../errors/sandbox-error.ts';
import { sessionRecord } from '../generated/checks.ts';
import type { Sandbox } from '../generated/types.ts';
import { passes } from '../validation/is.ts';
import { sessionsDirectory, type Worktree, worktreesOf } from './layout.ts';

const recordPath = (sandbox: Sandbox, name: string): string => `${sessionsDirectory(sandbox)}/${name}/session.json`;
const parseJson = Result.fromThrowable((text: string): unknown => JSON.parse(text));

export function parseRecord(sandbox: Sandbox, name: string, text: string): Result<Worktree, SandboxError> {
  const record = parseJson(text).unwrapOr(undefined);
  const [worktree, ...others] = passes(sessionRecord, record) ? worktreesOf(sandbox, record) : [];
  if (worktree && others.length === 0) return ok(worktree);
  const path = recordPath(sandbox, name);
  const message = `The record ${path} is damaged, or from a newer release of Sandbay. Upgrade, or copy the session's files out by hand.`;
  return err(new SandboxError('WorkspaceFailed', message, { details: { step: 'record', path } }));
}

/** Turns "it is not there" into a value. */
export const whenMissing =
  <T>(value: T) =>
  (error: SandboxError): Fallible<T> =>
    error.code === 'NotFound' || error.code === 'NotDirectory' ? okAsync(value) : errAsync(error);

export const readRecord = (sandbox: Sandbox, name: string): Fallible<Worktree | undefined> =>
  sandbox
    .readFile({ path: recordPath(sandbox, name) })
    .andThen((bytes) => parseRecord(sandbox, name, new TextDecoder().decode(bytes)))
    .orElse(whenMissing(undefined));

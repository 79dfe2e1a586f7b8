import { posix } from 'node:path';
import { err, ok, Result } from 'neverthrow';
import type { Fallible } from '../errors/result.ts';
import { whenMissing } from '../errors/result.ts';
import { SandboxError } from '../errors/sandbox-error.ts';
import { sessionRecord } from '../generated/checks.ts';
import type { Sandbox, SessionRecord } from '../generated/types.ts';
import { passes } from '../validation/is.ts';
import { type Session, type Settings, sessionName, sessionsDirectory } from './layout.ts';

export const recordPath = (sandbox: Sandbox, sessionId: string): string =>
  `${sessionsDirectory(sandbox)}/${sessionName(sessionId)}/session.json`;
const parseJson = Result.fromThrowable((text: string): unknown => JSON.parse(text));

const mapPaths = (record: SessionRecord, map: (path: string) => string): SessionRecord => ({
  ...record,
  directory: map(record.directory),
  repositories: record.repositories.map((one) => (one.bare === undefined ? one : { ...one, bare: map(one.bare) })),
});

/** Paths in the root are stored relative to it, so that they hold in a copy of the sandbox. */
export const recordText = ({ root }: Sandbox, record: SessionRecord): string =>
  JSON.stringify(
    mapPaths(record, (path) => (`${path}/`.startsWith(`${root}/`) ? posix.relative(root, path) || '.' : path)),
  );

export function parseRecord(
  sandbox: Sandbox,
  path: string,
  text: string,
  settings: Settings = {},
): Result<Session, SandboxError> {
  const record = parseJson(text).unwrapOr(undefined);
  if (passes(sessionRecord, record)) {
    return ok({ ...mapPaths(record, (stored) => posix.resolve(sandbox.root, stored)), sandbox, settings });
  }
  const message = `The record ${path} is damaged, or from a newer release of Sandbay. Upgrade, or copy the session's files out by hand.`;
  return err(new SandboxError('WorkspaceFailed', message, { details: { step: 'record', path } }));
}

export function readRecord(sandbox: Sandbox, sessionId: string, settings: Settings): Fallible<Session | undefined> {
  const path = recordPath(sandbox, sessionId);
  return sandbox
    .readFile({ path })
    .andThen((bytes) => parseRecord(sandbox, path, new TextDecoder().decode(bytes), settings))
    .orElse(whenMissing(undefined));
}

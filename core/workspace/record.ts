import { posix } from 'node:path';
import { err, ok, okAsync, Result } from 'neverthrow';
import type { Fallible } from '../support/errors/result.ts';
import { whenMissing } from '../support/errors/result.ts';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import { sessionRecord } from '../support/generated/checks.ts';
import type { Sandbox, SessionRecord } from '../support/generated/types.ts';
import { passes } from '../support/validation/is.ts';
import { placeholder, type Session, type Settings, sessionName, sessionsDirectory } from './layout.ts';
import { salvage } from './salvage.ts';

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

const isNewer = (text: string): boolean => {
  const record = parseJson(text).unwrapOr(undefined);
  return typeof record === 'object' && record !== null && 'format' in record && Number(record.format) > 2;
};

const readText = (sandbox: Sandbox, path: string): Fallible<string | undefined> =>
  sandbox
    .readFile({ path })
    .map((bytes) => new TextDecoder().decode(bytes))
    .orElse(whenMissing(undefined));

/** The session whose record, in `directory`, reads `text`. If that is damaged, the rest of the directory serves. */
export function sessionIn(
  sandbox: Sandbox,
  directory: string,
  text: string,
  sessionId: string = posix.basename(directory),
  settings: Settings = {},
): Fallible<Session> {
  const parse = (found = ''): Result<Session, SandboxError> =>
    parseRecord(sandbox, `${directory}/session.json`, found, settings);
  const parsed = parse(text);
  if (parsed.isOk() || isNewer(text)) return parsed.asyncMap(async (session) => session);
  const rebuild = (): Fallible<Session> =>
    posix.dirname(directory) === sessionsDirectory(sandbox)
      ? salvage(sandbox, directory, sessionId)
          .andThen(parse)
          .map((session) => ({ ...session, name: posix.basename(directory) }))
      : okAsync(placeholder(sandbox, `closed-${Number.parseInt(sessionId, 10)}`));
  return readText(sandbox, `${directory}/spare.json`).andThen((spare) =>
    parse(spare)
      .asyncMap(async (session) => session)
      .orElse(rebuild),
  );
}

export function readRecord(sandbox: Sandbox, sessionId: string, settings: Settings): Fallible<Session | undefined> {
  const path = recordPath(sandbox, sessionId);
  return readText(sandbox, path).andThen((text) =>
    text === undefined ? okAsync(undefined) : sessionIn(sandbox, posix.dirname(path), text, sessionId, settings),
  );
}

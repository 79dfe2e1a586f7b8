import { posix } from 'node:path';
import type { Sandbox, SessionRecord, WorkspaceOptions } from '../support/generated/types.ts';
import { safeName } from '../support/safe-name.ts';

/*
 * <root>/.sandbay/
 *   repositories/<repository>.git/     the bare copy, whose objects sessions borrow
 *     starts/<hash>/                   what sessions of one commit begin with: refs, and the filter for Git LFS
 *     lfs/objects/                     the content of files in Git LFS
 *   sessions/<session>/session.json    the record, written once the checkouts are whole and set up
 *   sessions/<session>/<repository>/   a git directory of Sandbay's own, for patches and checkpoints
 *     start                            the refs that the checkout began with, as "<id> <name>" lines
 *   sessions/<session>/*.*             what scripts know of the session: see scripts/discard.sh
 *   locks/                             a file for each script that holds or wants a session
 *   closed/<expiry>.<random>/          a closed session: its record, spare.json, and its last patch
 *     unread, expiry                   nobody has read the patch; the later expiry that its first reading set
 *     report, extras.patch, stranded/  the rest of its stock: see stock/close.sh
 *   earlier                            the names in the root when the first session was set up
 *   began                              as old as the earliest session that was closed
 *   tmp/                               files on their way in or out
 */
export const stateDirectory = (sandbox: Sandbox): string => posix.join(sandbox.root, '.sandbay');
export const sessionsDirectory = (sandbox: Sandbox): string => `${stateDirectory(sandbox)}/sessions`;

const plain = /^[a-z0-9][a-z0-9_-]{0,62}$/;
const looksMapped = /(^|-)[0-9a-f]{12}$/;

/** An id is its own name if it is safe, and `safeName` could not give it for another id. */
export const sessionName = (id: string): string => (plain.test(id) && !looksMapped.test(id) ? id : safeName(id));

export type Repository = SessionRecord['repositories'][number];

/** The options of a workspace that still matter once a session is open. */
export type Settings = Pick<WorkspaceOptions, 'stepTimeoutMs' | 'keepClosedMs' | 'committer'>;

/** All that a script needs to find a session. */
export interface Session extends SessionRecord {
  readonly sandbox: Sandbox;
  readonly settings: Settings;
  /** Its directory's name, where its id was lost with its record. */
  readonly name?: string;
}

/** Stands in for a closed session of which no record is left. */
export const placeholder = (sandbox: Sandbox, sessionId: string): Session => ({
  format: 2,
  sessionId,
  instance: 'unknown',
  directory: sandbox.root,
  repositories: [{ name: 'unknown', path: '.', base: '' }],
  sandbox,
  settings: {},
});

/** The session with the bases that a script printed, where those are ids of commits. */
export const withBases = (session: Session, bases: readonly string[]): Session => ({
  ...session,
  repositories: session.repositories.map((repository, index) => {
    const base = bases[index] ?? '';
    return /^([0-9a-f]{40}|[0-9a-f]{64})$/.test(base) ? { ...repository, base } : repository;
  }),
});

/** The base of each repository, by its path. */
export const basesOf = ({ repositories }: Session): Record<string, string> =>
  Object.fromEntries(repositories.filter(({ base }) => base).map(({ path, base }) => [path, base]));

/** The session as if it had only this repository, with paths relative to that. */
export const narrow = (session: Session, repository: Repository): Session => ({
  ...session,
  directory: posix.join(session.directory, repository.path),
  repositories: [{ ...repository, path: '.' }],
});

/** The `base` of the session's first, or only, repository. */
export const baseOf = ({ repositories }: Session): string => repositories[0]?.base ?? '';

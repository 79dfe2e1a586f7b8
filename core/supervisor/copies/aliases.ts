import { basename, dirname, join } from 'node:path';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { ownFolders, type StoredSandbox } from '../store/store.ts';

/** The aliases of a copy of the sandbox. */
export const aliasesOfCopy = ({ record, directory }: StoredSandbox): string[] => [
  ...new Set([...(record.aliases ?? []), basename(directory)]),
];

const formerNames = ({ record }: StoredSandbox): string[] =>
  (record.aliases ?? []).filter((name) => name !== record.id);

/**
 * Links for the jail, from where the files once were to where they are. A second mount would do too, but
 * nothing can be renamed or hard-linked from one mount to another.
 */
export const aliasLinks = (sandbox: StoredSandbox): [path: string, target: string][] =>
  formerNames(sandbox).flatMap((name) =>
    ownFolders.map((folder): [string, string] => [
      join(dirname(sandbox.directory), name, folder),
      join(sandbox.directory, folder),
    ]),
  );

/** Outside the jail, a former path leads to whichever sandbox has that id. No id starts with a dot, as a template's does. */
export function requireNoPathToOthers(sandbox: StoredSandbox): void {
  const source = formerNames(sandbox).findLast((name) => !name.startsWith('.'));
  if (source === undefined) return;
  throw new SandboxError(
    'PermissionDenied',
    `Cannot escalate: sandbox "${sandbox.record.id}" is a copy of "${source}", and outside the jail the paths in its files would lead to that one. Run the command in the jail, or in a sandbox that is no fork and started from no snapshot.`,
  );
}

import { posix } from 'node:path';
import { okAsync } from 'neverthrow';
import type { Fallible } from '../support/errors/result.ts';
import { whenMissing } from '../support/errors/result.ts';
import type { Sandbox } from '../support/generated/types.ts';

/** A link, so that copies have it too. Under `.git`, where no clone can plant one and no status shows it. */
const link = '.sandbay/.git/project';

/** Makes the directory for a framework's project, and notes it if it is not the root. */
export function placeProject(sandbox: Sandbox, directory: string, signal?: AbortSignal): Fallible<void> {
  const made = sandbox.makeDirectory({ path: directory, recursive: true, signal });
  if (posix.resolve(sandbox.root, directory) === sandbox.root) return made;
  const target = posix.isAbsolute(directory) ? directory : posix.join('../..', directory);
  return made
    .andThen(() => sandbox.makeDirectory({ path: posix.dirname(link), recursive: true, signal }))
    .andThen(() => sandbox.remove({ path: link, force: true, signal }))
    .andThen(() => sandbox.symlink({ path: link, target, signal }));
}

/** `given`, or else where `placeProject` put the project, whichever process called it. */
export const projectDirectory = (sandbox: Sandbox, given: string | undefined): Fallible<string> =>
  given === undefined ? sandbox.realpath({ path: link }).orElse(whenMissing('.')) : okAsync(given);

import { posix } from 'node:path';
import type { WorkspaceDefinition } from '@tanstack/ai-sandbox';
import { okAsync } from 'neverthrow';
import { type Fallible, loadCopyProject, type Sandbox, type Template, whenMissing } from '../../core/kit.ts';
import { toDirectory, toPath } from './runtime.ts';

/** A link, so that copies have it too. Under `.git`, where no clone can plant one and no status shows it. */
const link = '.sandbay/.git/project';

/** Makes the project's directory, and notes it if it is not the root. */
function placeProject(sandbox: Sandbox, directory: string, signal?: AbortSignal): Fallible<void> {
  const made = sandbox.makeDirectory({ path: directory, recursive: true, signal });
  if (posix.resolve(sandbox.root, directory) === sandbox.root) return made;
  const target = posix.isAbsolute(directory) ? directory : posix.join('../..', directory);
  return made
    .andThen(() => sandbox.makeDirectory({ path: posix.dirname(link), recursive: true, signal }))
    .andThen(() => sandbox.remove({ path: link, force: true, signal }))
    .andThen(() => sandbox.symlink({ path: link, target, signal }));
}

/** TanStack clones a git source itself, and leaves a local one to the provider. */
export const layOut = ({ source, root }: WorkspaceDefinition): Template => ({
  name: 'workspace',
  prepare: async ({ sandbox, signal }) => {
    const directory = toDirectory(root);
    const placed = await placeProject(sandbox, directory, signal);
    if (placed.isErr() || source.type !== 'local') return placed;
    return (await loadCopyProject()).copyProject(sandbox, { path: source.path, directory, signal });
  },
});

/** `given`, or else where `placeProject` put the project, whichever process called it. */
export const projectDirectory = (sandbox: Sandbox, given: string | undefined): Fallible<string> =>
  given ? okAsync(toPath(given)) : sandbox.realpath({ path: link }).orElse(whenMissing('.'));

import { invalidInput, projectPatch, type Sandbox } from '../../core/kit.ts';
import { sandboxOf } from './adapt.ts';
import type { SandboxHandle } from './framework.ts';
import { projectDirectory } from './project.ts';
import { settle } from './runtime.ts';

/** The sandbox behind a handle. Its `id` is the one that providers and the command take. */
export function fromSandboxHandle(handle: SandboxHandle): Sandbox {
  const sandbox = sandboxOf(handle);
  if (sandbox) return sandbox;
  const expected = 'a handle from a provider that `toSandboxProvider` made';
  throw invalidInput('fromSandboxHandle', { path: ['handle'], expected, actual: handle });
}

interface ChangesOptions {
  /** A repository that `git.clone` made. Default: the workspace's `root`. */
  readonly dir?: string | undefined;
  readonly signal?: AbortSignal | undefined;
}

/** The patch from the project as it was copied or cloned to its files as they stand, for `git apply`. */
export async function changesOf(handle: SandboxHandle, { dir, signal }: ChangesOptions = {}): Promise<Uint8Array> {
  const sandbox = fromSandboxHandle(handle);
  return settle(projectDirectory(sandbox, dir).andThen((directory) => projectPatch(sandbox, directory, signal)));
}

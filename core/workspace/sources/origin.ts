import type { Fallible } from '../../errors/result.ts';
import type { WorkspaceSource } from '../../generated/types.ts';
import { invalidInput } from '../../validation/explain.ts';

/** A commit to check out, and the way to get it into a sandbox. */
export interface Revision {
  readonly commit: string;
  readonly objectFormat: string;
  /** Commits whose parents the source lacks. */
  readonly shallow: readonly string[];
  /** Gives `send` a bundle of the commit, less what the `known` commits bring. */
  bundle(known: readonly string[], send: (bundle: AsyncIterable<Uint8Array>) => Fallible<void>): Fallible<void>;
}

/** What stands behind a source. */
export interface Origin {
  /** Names the bare copy. Sources of one name share it. */
  readonly name: string;
  resolve(signal: AbortSignal | undefined): Fallible<Revision>;
}

const loaders = new WeakMap<WorkspaceSource, () => Promise<Origin>>();

/** Builds the source that users hold. Its code is loaded by the first `open`. */
export function sourceHandle(kind: string, load: () => Promise<Origin>): WorkspaceSource {
  const source = Object.freeze({ kind });
  loaders.set(source, load);
  return source;
}

export async function loadOrigin(source: WorkspaceSource): Promise<Origin> {
  const load = loaders.get(source);
  if (load) return load();
  const expected = 'a source, such as `hostRepository({ path })` gives';
  throw invalidInput('createWorkspace', { path: ['source'], expected, actual: source });
}

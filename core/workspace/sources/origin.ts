import type { Fallible } from '../../errors/result.ts';
import type { CheckoutPublishInput, Sandbox, WorkspaceSource } from '../../generated/types.ts';
import type { Remote } from '../../git/remote.ts';
import { invalidInput } from '../../validation/explain.ts';
import type { Check } from '../../validation/is.ts';
import type { Session } from '../layout.ts';
import type { Repository } from './git.ts';

/** A commit to check out, and the way to get it into a sandbox. */
export interface Revision {
  readonly commit: string;
  readonly objectFormat: string;
  /** Commits whose parents the source lacks. */
  readonly shallow: readonly string[];
  /** The commits of submodules that the bundle holds too. */
  readonly submodules?: readonly string[];
  /** Gives `send` a bundle of the commit, less what the `known` commits bring. */
  bundle(known: readonly string[], send: (bundle: AsyncIterable<Uint8Array>) => Fallible<void>): Fallible<void>;
}

/** What a source gives a new session. */
export interface Supply extends Omit<Revision, 'bundle'> {
  /** Puts a bundle of the commit, less what the `known` commits bring, at `path` in the sandbox. */
  send(session: Session, known: readonly string[], path: string): Fallible<unknown>;
  /** Adds to a new checkout what no commit holds. */
  furnish?(session: Session): Fallible<unknown>;
  /** Where the caller's side can read the commit, until `release`. */
  readonly readable?: Repository;
  /** The files that `furnish` copies, relative to the path of `readable`. */
  readonly included?: readonly string[];
  /** Called last, however the open ends. */
  release?(): Promise<unknown>;
}

/** Where `publish` makes its commit, and where it pushes. */
export interface Outlet {
  readonly repository: Repository;
  readonly remote: Remote;
}

/** What stands behind a source. */
export interface Origin {
  /** Names the bare copy. Sources of one name share it. */
  readonly name: string;
  /** Sources of one project share what a set-up prepared. Default: `name`. */
  readonly project?: string;
  resolve(sandbox: Sandbox, signal: AbortSignal | undefined): Fallible<Supply>;
  /** The same, for a source that needs no sandbox to look its commit up. */
  readonly resolveHere?: ((signal: AbortSignal | undefined) => Fallible<Supply>) | undefined;
  /** Absent if the caller's side has no repository to publish from. */
  outlet?(base: string, input: Pick<CheckoutPublishInput, 'remote' | 'signal'>): Promise<Outlet>;
}

const loaders = new WeakMap<WorkspaceSource, () => Promise<Origin>>();

/** Builds the source that users hold. Its options are checked, and its code is loaded, by `open`. */
export function sourceHandle<Options>(
  kind: string,
  check: Check<Options>,
  options: Options,
  load: () => Promise<Origin>,
): WorkspaceSource {
  const source = Object.freeze({ kind });
  loaders.set(source, async () => {
    const problem = check(options);
    if (problem) throw invalidInput(kind, problem);
    return load();
  });
  return source;
}

export async function loadOrigin(source: WorkspaceSource): Promise<Origin> {
  const load = loaders.get(source);
  if (load) return load();
  const expected = 'a source, such as `hostRepository({ path })` gives';
  throw invalidInput('createWorkspace', { path: ['source'], expected, actual: source });
}

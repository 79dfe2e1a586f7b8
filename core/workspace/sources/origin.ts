import type { Fallible } from '../../support/errors/result.ts';
import type { CheckoutPublishInput, Sandbox, WorkspaceSource } from '../../support/generated/types.ts';
import { invalidInput } from '../../support/validation/explain.ts';
import type { Check } from '../../support/validation/is.ts';
import type { Remote } from '../git/remote.ts';
import type { Session } from '../layout.ts';
import type { Config, Repository } from './git.ts';
import type { LfsChoice } from './lfs/pointers.ts';

/** A commit to check out, and what is known of the repository that holds it. */
export interface Facts {
  readonly commit: string;
  readonly objectFormat: string;
  /** Commits whose parents the source lacks. */
  readonly shallow: readonly string[];
  /** It lacks some trees or blobs of its history. */
  readonly partial: boolean;
  /** The commits of submodules that the bundle holds too. */
  readonly submodules?: readonly string[];
  readonly config: Config;
}

/** A commit on the caller's side. */
export interface Revision extends Facts {
  /** Where all its files can be read. */
  readonly repository: Repository;
  /** Gives `send` a bundle of the commit and the `extra` objects, less what the `known` commits bring. */
  bundle(
    known: readonly string[],
    send: (bundle: AsyncIterable<Uint8Array>) => Fallible<void>,
    extra?: readonly string[],
  ): Fallible<void>;
}

/** What the sandbox must be told of a shipment. */
export interface Shipped {
  /** Further commits that it holds whole. */
  readonly tips: readonly string[];
  readonly originHead?: string | undefined;
  /** Present if there are files in Git LFS. It says why some of their content may be missing. */
  readonly lfsLack?: string | undefined;
}

/** What a source gives a new session. */
export interface Supply extends Facts {
  /** Names what sessions start with beside the commit: its refs, and its content in Git LFS. */
  readonly start: string;
  /** Whether the session must see nothing later than its commit. */
  readonly isPinned: boolean;
  readonly author: { readonly name?: string | undefined; readonly email?: string | undefined };
  readonly lfs: LfsChoice;
  /** Puts what scripts/receive.sh takes in `directory`, less what the `known` commits bring. */
  send(session: Session, known: readonly string[], directory: string): Fallible<Shipped>;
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
  readonly lfs?: LfsChoice | undefined;
  resolve(sandbox: Sandbox, signal: AbortSignal | undefined): Fallible<Supply>;
  /** The same, for a source that needs no sandbox to look its commit up. */
  readonly resolveHere?: ((signal: AbortSignal | undefined) => Fallible<Supply>) | undefined;
  /** Absent if the caller's side has no repository to publish from. */
  outlet?(base: string, input: Pick<CheckoutPublishInput, 'remote' | 'signal'>): Promise<Outlet>;
}

class Source implements WorkspaceSource {
  readonly kind: string;
  readonly #load: () => Promise<Origin>;

  constructor(kind: string, load: () => Promise<Origin>) {
    this.kind = kind;
    this.#load = load;
    Object.freeze(this);
  }

  static async load(source: WorkspaceSource): Promise<Origin> {
    if (source instanceof Source) return source.#load();
    const expected = 'a source, such as `hostRepository({ path })` gives';
    throw invalidInput('createWorkspace', { path: ['source'], expected, actual: source });
  }
}

export const loadOrigin: (source: WorkspaceSource) => Promise<Origin> = Source.load;

/** Builds the source that users hold. Its options are checked, and its code is loaded, by `open`. */
export function sourceHandle<Options>(
  kind: string,
  check: Check<Options>,
  options: Options,
  load: () => Promise<Origin>,
): WorkspaceSource {
  return new Source(kind, async () => {
    const problem = check(options);
    if (problem) throw invalidInput(kind, problem);
    return load();
  });
}

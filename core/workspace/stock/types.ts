import type { Session } from '../layout.ts';

/** Files that were written after the set-up, and that no session's patch holds. */
export interface Extras {
  /** The path, in the sandbox, of a patch that adds the `saved` ones. Absent if there are none. */
  readonly patch: string | undefined;
  /** By their paths in that patch. A folder stands for all that is in it, and ends with a slash. */
  readonly saved: readonly string[];
  /** Those that are too large to save, named in the same way. */
  readonly unsaved: readonly string[];
}

export interface SessionStock {
  readonly source: Session;
  readonly sessionId: string;
  readonly closed: boolean;
  /** The commit that the patch applies to, by the path of each repository. */
  readonly bases: Readonly<Record<string, string>>;
  /** The path of its patch, in the sandbox. Absent if that is empty. */
  readonly patch: string | undefined;
  /** The patch is not empty, and is not the one that was last read. */
  readonly unread: boolean;
  readonly ignored: Extras;
}

/** Work that no patch holds, such as a stash. A sandbox that has any must be kept. */
export interface Stranded {
  /** Such as `the branch "feat"`. */
  readonly what: string;
  /** A program that prints the work, as a patch where that can be. It runs in the sandbox, from any directory. */
  readonly argv: readonly string[];
}

/** All that an agent made in a sandbox. */
export interface Stock {
  /** Open ones first, then closed ones from the latest on. */
  readonly sessions: readonly SessionStock[];
  /** Files in the sandbox's root, outside every checkout. Their paths start with `beside-the-checkout/`. */
  readonly beside: Extras;
  readonly stranded: readonly Stranded[];
}

import type { Findings } from '../../workspace/saved/findings.ts';

export interface AppliedFile {
  readonly path: string;
  readonly status: 'added' | 'modified' | 'deleted' | 'renamed';
  readonly previousPath?: string;
}

export interface Conflict {
  readonly path: string;
  /**
   * `markers`: the file has both sides' lines. `deletedByAgent`: the user's edited file stays. `deletedByUser`: the
   * agent's edited file is written. `beside`: what the user has stays, and the agent's file is at `agentPath`.
   */
  readonly kind: 'markers' | 'deletedByAgent' | 'deletedByUser' | 'beside';
  readonly agentPath?: string;
}

export interface Merged {
  readonly files: AppliedFile[];
  readonly conflicts: Conflict[];
}

export interface Branched {
  readonly name: string;
  readonly commit: string;
  /** How many it gained. */
  readonly commits: number;
  /** The agent's own commits are gone with its checkout, so one commit holds all. */
  readonly flattened: boolean;
  /** It starts with a commit of what was uncommitted when the sandbox was made. */
  readonly holdsUncommitted: boolean;
}

export interface Applied extends Merged {
  readonly id: string;
  readonly branch?: Branched;
  /** The files that still have the markers of an earlier `apply`. */
  readonly unresolved: string[];
  /** Whether some of the work was passed over, as it had been applied before. */
  readonly appliedBefore: boolean;
  readonly changesProjectFile: boolean;
  /** The name of the saved patch, if the sandbox is gone. */
  readonly saved?: string;
  /** Of the work that the patch lacks. */
  readonly findings: Findings;
}

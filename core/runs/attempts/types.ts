import type { Exit, Provider } from '../../support/generated/types.ts';
import type { Findings } from '../../workspace/saved/findings.ts';
import type { SetupObserver } from '../fresh.ts';
import type { Wish } from '../last-will.ts';
import type { Plan } from '../plan/settle.ts';

/** Only `passed` can win. */
export type Verdict =
  'passed' | 'failed' | 'unchanged' | 'programFailed' | 'programTimedOut' | 'checkTimedOut' | 'interrupted' | 'error';

export interface Size {
  readonly files: number;
  readonly insertions: number;
  readonly deletions: number;
  /** The lines that its binary files take in the patch. */
  readonly binaryLines: number;
}

export interface Attempt {
  /** From 1, as in `SANDBAY_ATTEMPT`. */
  readonly attempt: number;
  readonly id: string;
  readonly result: Verdict;
  readonly program?: Exit & { readonly durationMs: number };
  readonly check?: Exit & { readonly durationMs: number };
  readonly change?: Size;
  /** The changed files that are tests, or that say what the check runs. */
  readonly editedTests: readonly string[];
  /** The files on this machine that hold the output. */
  readonly logs: { readonly program: string; readonly check: string };
  /** Its sandbox is still there, stopped. */
  readonly kept: boolean;
  readonly findings: Findings;
  readonly error?: string;
}

/** What `try` was asked, and who is told how it goes. */
export interface Trial extends SetupObserver {
  readonly provider: Provider;
  readonly plan: Plan;
  /** What followed `--`. */
  readonly words: readonly string[];
  readonly check: string;
  readonly count: number;
  /** What the attempts' ids start with. */
  readonly id: string | undefined;
  readonly keep: boolean;
  /** Its reason is the name of the signal to end the programs with. */
  readonly interrupt: AbortSignal;
  /** Gives what records the fate of a sandbox, should this process be killed. */
  readonly willFor: (id: string) => (wish: Wish) => Promise<void>;
  /** The place cannot copy a sandbox. */
  readonly onSetupForEach: () => void;
  readonly onStarted: (ids: readonly string[]) => void;
  readonly onFinished: (attempt: Attempt) => void;
}

import type { Provider } from '../../core/index.ts';
import type { Operation } from '../case.ts';
import type { Faults } from '../support/faults.ts';

/** Operations, each with the options that it takes. */
export type Offers = { readonly [Name in Operation]?: readonly string[] };

export interface ConformanceOptions {
  readonly provider: Provider;
  /** Ids or groups (`files`) to run. Default: all. */
  readonly filter?: readonly string[] | undefined;
  /** Cases not to run: the reason, by id. */
  readonly skip?: Readonly<Record<string, string>> | undefined;
  /** Cases that run and must fail: the reason, by id. */
  readonly knownFailures?: Readonly<Record<string, string>> | undefined;
  /** All that can be called, for a framework with less than Sandbay. Cases that need more are skipped. Default: all. */
  readonly offers?: Offers | undefined;
  /** Ways to provoke the errors that no call can. The cases that need one are skipped without it. */
  readonly faults?: Faults | undefined;
  /** The time limit of each case, and of each clean-up step. Default: 30,000. */
  readonly timeoutMs?: number | undefined;
  /** How many cases run at once. Default: 4. */
  readonly concurrency?: number | undefined;
}

export interface CaseResult {
  readonly id: string;
  readonly rule: string;
  readonly checks: readonly Operation[];
  readonly status: 'passed' | 'failed' | 'skipped' | 'knownFailure';
  /** What was expected and what happened, or why it was skipped. */
  readonly message?: string;
  readonly durationMs: number;
}

export interface ConformanceReport {
  /** No case failed, and at least one passed. */
  readonly conforms: boolean;
  readonly results: readonly CaseResult[];
}

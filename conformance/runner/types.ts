import type { Capabilities, Provider } from '../../core/index.ts';
import type { Operation } from '../case.ts';
import type { Faults } from '../support/faults.ts';

/** Operations, each with the options that it takes. */
export type Offers = { readonly [Name in Operation]?: readonly string[] };

// Outlines, so that these types need no framework installed.
interface HarnessProvider {
  readonly specificationVersion: 'harness-sandbox-v1';
  readonly providerId: string;
}
interface TanStackProvider {
  readonly name: string;
  capabilities(): object;
  create(input: never): unknown;
}

export interface ConformanceOptions {
  /** Sandbay's, or the AI SDK's or TanStack's, which is judged by its own framework's contract. */
  readonly provider: Provider | HarnessProvider | TanStackProvider;
  /** Ids or groups (`files`) to run. Default: all. */
  readonly filter?: readonly string[] | undefined;
  /** What its sandboxes claim or disclaim. A difference fails, and the cases for the opposite are left out. */
  readonly capabilities?: { readonly [Name in keyof Capabilities]?: boolean } | undefined;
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
  /** Called as each case ends. */
  readonly onResult?: ((result: CaseResult) => void) | undefined;
  /** Ends the run early. What it made is still destroyed, and the cases that did not finish are skipped. */
  readonly signal?: AbortSignal | undefined;
}

export interface CaseResult {
  readonly id: string;
  readonly rule: string;
  readonly checks: readonly Operation[];
  /** A `warning` is a broken rule that the provider's own contract does not impose. */
  readonly status: 'passed' | 'failed' | 'skipped' | 'knownFailure' | 'warning';
  /** What was expected and what happened, or why it was skipped. */
  readonly message?: string;
  readonly durationMs: number;
}

export interface ConformanceReport {
  /** The provider's name. */
  readonly provider: string;
  /** Whose contract it was judged by. */
  readonly contract: 'sandbay' | 'ai-sdk' | 'tanstack';
  /** No case failed, at least one passed, and the run was not aborted. */
  readonly conforms: boolean;
  readonly results: readonly CaseResult[];
}

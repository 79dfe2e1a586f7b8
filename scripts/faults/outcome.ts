import type { Plan } from './plan.ts';

export interface Outcome {
  readonly plan: Plan;
  readonly struck: boolean;
  /** Whether a second fault struck the recovery. */
  readonly struckAgain: boolean;
  /** How long the operation and the last recovery took, if they succeeded. */
  readonly tookMs?: number | undefined;
  readonly recoveryMs?: number | undefined;
  readonly violation?: string | undefined;
}

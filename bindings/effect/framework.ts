import type { ErrorDetails } from '../../core/kit.ts';

/** What every reason of a `SandboxError` holds. */
export interface ReasonFields {
  readonly message: string;
  /** The operation that failed. */
  readonly operation: string;
  /** Whether the same call may succeed later. */
  readonly retryable: boolean;
  /** Facts for programs to act on, such as `errno` or `field`. */
  readonly details: ErrorDetails;
  readonly cause?: unknown;
}

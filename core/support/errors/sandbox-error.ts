import { type ErrorCode, errors } from '../../../spec/errors.ts';
import { escapeMessage } from '../escape-controls.ts';

// Registered, so that every copy of the package in a process shares it.
const marker = Symbol.for('sandbay.SandboxError');

export type ErrorDetails = Readonly<Record<string, string | number | undefined>>;

export interface SandboxErrorOptions {
  readonly operation?: string | undefined;
  readonly retryable?: boolean | undefined;
  readonly details?: ErrorDetails | undefined;
  readonly cause?: unknown;
}

export class SandboxError extends Error {
  override readonly name = 'SandboxError';
  readonly code: ErrorCode;
  /** The operation that the user called. */
  readonly operation: string;
  /** Whether the same call may succeed later. */
  readonly retryable: boolean;
  /** Facts for programs to act on, such as `errno` or `field`. */
  readonly details: ErrorDetails;

  constructor(code: ErrorCode, message: string, options: SandboxErrorOptions = {}) {
    // It may quote a sandbox, and apps print it.
    super(escapeMessage(message), { cause: options.cause });
    this.code = code;
    this.operation = options.operation ?? 'unknown';
    this.retryable = options.retryable ?? errors[code].retryable;
    this.details = options.details ?? {};
    Object.defineProperty(this, marker, { value: true });
  }

  /** Like `instanceof`, but also true for an error from another copy of the package. */
  static isInstance(value: unknown): value is SandboxError {
    return typeof value === 'object' && value !== null && marker in value;
  }
}

export const abortedError = (signal: AbortSignal | undefined): SandboxError =>
  new SandboxError('Aborted', 'The call was aborted.', { cause: signal?.reason });

/** Throws `Aborted` once the signal has fired. */
export function checkAborted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw abortedError(signal);
}

/** The machine went, and took the sandbox's files with it, so there is nothing left to keep or return to. */
export const filesAreLost = (error: unknown): boolean =>
  SandboxError.isInstance(error) && error.details.files === 'lost';

export const errors = {
  InvalidInput: { retryable: false, description: 'An option, id or path is malformed.' },
  Unsupported: { retryable: false, description: 'This sandbox or platform cannot do that.' },
  Aborted: { retryable: false, description: 'The call’s `signal` fired. `cause` is its reason.' },
  LimitExceeded: { retryable: false, description: 'A stated limit, or one of the machine, was reached.' },
  ConnectionLost: { retryable: true, description: 'The sandbox stopped answering. The call may or may not have run.' },
  Closed: { retryable: false, description: 'The handle was closed, or its sandbox stopped or destroyed.' },
  Failed: { retryable: false, description: 'Something else went wrong. The message and `cause` say what.' },
  NotFound: { retryable: false, description: 'The sandbox, file, program, process or port is not there.' },
  AlreadyExists: { retryable: false, description: 'The id, path or port is taken.' },
  PermissionDenied: { retryable: false, description: 'The operating system refused access.' },
  IsDirectory: { retryable: false, description: 'The path is a directory where a file is needed.' },
  NotDirectory: { retryable: false, description: 'Part of the path is not a directory.' },
  NotEmpty: { retryable: false, description: 'The directory still has entries.' },
  Unavailable: { retryable: true, description: 'The sandbox cannot be started or reached yet.' },
  Authentication: { retryable: false, description: 'Credentials are missing or were refused.' },
  Declined: { retryable: false, description: 'An approval was needed and not given.' },
  TemplateFailed: { retryable: false, description: 'The template’s `prepare` failed. `cause` is its error.' },
  WorkspaceFailed: {
    retryable: false,
    description: 'A step of a workspace failed. `details` has `step` and `stderr`.',
  },
  CheckoutLost: { retryable: false, description: 'A session’s checkout is gone. `details` has `sessionId`.' },
  SetupFailed: {
    retryable: false,
    description: 'A command that sets up a new checkout failed. `details` has `command`, `exitCode` and `output`.',
  },
} as const;

export type ErrorCode = keyof typeof errors;

/** Codes that any operation can return. */
export const commonErrors = [
  'InvalidInput',
  'Unsupported',
  'Aborted',
  'LimitExceeded',
  'ConnectionLost',
  'Closed',
  'Failed',
] as const satisfies ErrorCode[];

// Generated from spec/errors.ts by `npm run generate`. Do not edit.

import { Data } from 'effect';
import type { ReasonFields } from './framework.ts';

/** An option, id or path is malformed. */
export class InvalidInputError extends Data.TaggedError('InvalidInputError')<ReasonFields> {}

/** This sandbox or platform cannot do that. */
export class UnsupportedError extends Data.TaggedError('UnsupportedError')<ReasonFields> {}

/** The call’s `signal` fired. `cause` is its reason. */
export class AbortedError extends Data.TaggedError('AbortedError')<ReasonFields> {}

/** A stated limit, or one of the machine, was reached. */
export class LimitExceededError extends Data.TaggedError('LimitExceededError')<ReasonFields> {}

/** The sandbox stopped answering. The call may or may not have run. */
export class ConnectionLostError extends Data.TaggedError('ConnectionLostError')<ReasonFields> {}

/** The handle was closed, or its sandbox stopped or destroyed. */
export class ClosedError extends Data.TaggedError('ClosedError')<ReasonFields> {}

/** Something else went wrong. The message and `cause` say what. */
export class FailedError extends Data.TaggedError('FailedError')<ReasonFields> {}

/** The sandbox, file, program, process or port is not there. */
export class NotFoundError extends Data.TaggedError('NotFoundError')<ReasonFields> {}

/** The id, path or port is taken. */
export class AlreadyExistsError extends Data.TaggedError('AlreadyExistsError')<ReasonFields> {}

/** The operating system refused access. */
export class PermissionDeniedError extends Data.TaggedError('PermissionDeniedError')<ReasonFields> {}

/** The path is a directory where a file is needed. */
export class IsDirectoryError extends Data.TaggedError('IsDirectoryError')<ReasonFields> {}

/** Part of the path is not a directory. */
export class NotDirectoryError extends Data.TaggedError('NotDirectoryError')<ReasonFields> {}

/** The directory still has entries. */
export class NotEmptyError extends Data.TaggedError('NotEmptyError')<ReasonFields> {}

/** The sandbox cannot be started or reached yet. */
export class UnavailableError extends Data.TaggedError('UnavailableError')<ReasonFields> {}

/** Credentials are missing or were refused. */
export class AuthenticationError extends Data.TaggedError('AuthenticationError')<ReasonFields> {}

/** An approval was needed and not given. */
export class DeclinedError extends Data.TaggedError('DeclinedError')<ReasonFields> {}

/** The template’s `prepare` failed. `cause` is its error. */
export class TemplateFailedError extends Data.TaggedError('TemplateFailedError')<ReasonFields> {}

/** A step of a workspace failed. `details` has `step` and `stderr`. */
export class WorkspaceFailedError extends Data.TaggedError('WorkspaceFailedError')<ReasonFields> {}

/** A session’s checkout is gone. `details` has `sessionId`. */
export class CheckoutLostError extends Data.TaggedError('CheckoutLostError')<ReasonFields> {}

/** A command that sets up a new checkout failed. `details` has `command`, `exitCode` and `output`. */
export class SetupFailedError extends Data.TaggedError('SetupFailedError')<ReasonFields> {}

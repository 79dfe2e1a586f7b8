import { Effect, PlatformError } from 'effect';
import type { Fallible, SandboxError } from '../../core/kit.ts';

/** A call that has not started yet. */
export type Call<T> = (signal: AbortSignal) => Fallible<T>;

/** Interruption aborts the call and waits for it to wind down, so that what it started is gone by then. */
export const fromCall = <T>(call: Call<T>): Effect.Effect<T, SandboxError> =>
  Effect.callback((resume) => {
    const controller = new AbortController();
    const settled = call(controller.signal).match(
      (value) => resume(Effect.succeed(value)),
      (error) => resume(Effect.fail(error)),
    );
    return Effect.promise(() => {
      controller.abort();
      return settled;
    });
  });

const tagByErrno: Readonly<Record<string, PlatformError.SystemErrorTag>> = {
  ENOENT: 'NotFound',
  EACCES: 'PermissionDenied',
  EPERM: 'PermissionDenied',
  EEXIST: 'AlreadyExists',
  EISDIR: 'BadResource',
  ENOTDIR: 'BadResource',
  ELOOP: 'BadResource',
  EBUSY: 'Busy',
  ENOTEMPTY: 'DirectoryNotEmpty',
};

const tagByCode: Partial<Record<SandboxError['code'], PlatformError.SystemErrorTag>> = {
  NotFound: 'NotFound',
  PermissionDenied: 'PermissionDenied',
  AlreadyExists: 'AlreadyExists',
  IsDirectory: 'BadResource',
  NotDirectory: 'BadResource',
  NotEmpty: 'DirectoryNotEmpty',
};

/** The error that `@effect/platform-node` gives for the same failure. `subject` is the path or command. */
export const toPlatformError =
  (module: string, method: string, subject?: unknown) =>
  (error: SandboxError): PlatformError.PlatformError => {
    const { errno } = error.details;
    const common = { module, method, description: error.message, cause: error };
    if (errno === undefined && error.code === 'InvalidInput') return PlatformError.badArgument(common);
    return PlatformError.systemError({
      ...common,
      _tag: (errno === undefined ? tagByCode[error.code] : tagByErrno[errno]) ?? 'Unknown',
      pathOrDescriptor: typeof subject === 'string' || typeof subject === 'number' ? subject : undefined,
    });
  };

/** Makes the `run` of one of Effect's platform modules. */
const runIn =
  (module: string) =>
  <T>(method: string, call: Call<T>, subject?: unknown): Effect.Effect<T, PlatformError.PlatformError> =>
    Effect.mapError(fromCall(call), toPlatformError(module, method, subject));

export const runFileSystem = runIn('FileSystem');
export const runChildProcess = runIn('ChildProcess');

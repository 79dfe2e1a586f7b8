import { Effect, Effectable, type Scope, Stream } from 'effect';
import type * as sandbay from '../../core/kit.ts';
import { type Fallible, toSandboxError } from '../../core/kit.ts';
import { commonCodes, declaredCodes } from './declared.generated.ts';
import { type Reason, SandboxError } from './errors.ts';
import * as reasons from './reasons.generated.ts';
import { type Call, fromCall } from './runtime.ts';

type OperationId = keyof typeof declaredCodes;
type ReasonOf<Id extends OperationId> =
  Reason<(typeof commonCodes)[number]> | Extract<Reason, { _tag: `${(typeof declaredCodes)[Id][number]}Error` }>;

export type ErrorOf<Id extends OperationId> = SandboxError<ReasonOf<Id>>;
export type Operation<Id extends OperationId, A> = Effect.Effect<A, ErrorOf<Id>>;
export type ScopedOperation<Id extends OperationId, A> = Effect.Effect<A, ErrorOf<Id>, Scope.Scope>;
export type StreamOperation<Id extends OperationId, A> = Stream.Stream<A, ErrorOf<Id>>;
/** Reading a process's output fails as waiting for it does. */
export type ProcessOutput<A> = StreamOperation<'SandboxProcess.wait', A>;

const isDeclared = <Id extends OperationId>(id: Id, reason: Reason): reason is ReasonOf<Id> =>
  [...commonCodes, ...declaredCodes[id]].some((code) => reason._tag === `${code}Error`);

/** A code that the operation does not declare becomes `FailedError`, with the real reason as its cause. */
function toError<Id extends OperationId>(id: Id, error: sandbay.SandboxError): ErrorOf<Id> {
  const { code, message, operation, retryable, details, cause } = error;
  const fields = { message, operation, retryable, details, cause };
  // biome-ignore lint/performance/noDynamicNamespaceImportAccess: any of them can be needed.
  const reason = new reasons[`${code}Error`](fields);
  if (isDeclared(id, reason)) return new SandboxError<ReasonOf<Id>>({ reason });
  const failed = new reasons.FailedError({ ...fields, details: { ...details, code }, cause: reason });
  return new SandboxError<ReasonOf<Id>>({ reason: failed });
}

export const runOperation = <Id extends OperationId, A>(id: Id, call: Call<A>): Operation<Id, A> =>
  Effect.mapError(fromCall(call), (error) => toError(id, error));

/** Makes a function of an optional input an Effect too, which runs it with none. */
export const alsoAnEffect = <Input, A, E>(
  call: (input?: Input) => Effect.Effect<A, E>,
): Effect.Effect<A, E> & typeof call =>
  Object.assign(call, Effectable.Prototype<Effect.Effect<A, E>>({ label: 'Operation', evaluate: () => call() }));

const toStream = <Id extends OperationId, A>(id: Id, stream: ReadableStream<A>): StreamOperation<Id, A> =>
  Stream.fromReadableStream({ evaluate: () => stream, onError: (error) => toError(id, toSandboxError(error)) });

export const toProcessOutput = <A>(stream: ReadableStream<A>): ProcessOutput<A> =>
  toStream('SandboxProcess.wait', stream);

export const runStreamOperation = <Id extends OperationId, A>(
  id: Id,
  call: Call<ReadableStream<A>>,
): StreamOperation<Id, A> =>
  Stream.unwrap(
    Effect.map(
      acquire(id, call, (stream) => stream.cancel()),
      (stream) => toStream(id, stream),
    ),
  );

export const dispose = (handle: AsyncDisposable): PromiseLike<void> => handle[Symbol.asyncDispose]();

/** A call can succeed just as it is interrupted. Nobody gets its value then, so it is released here. */
export const acquire = <Id extends OperationId, A>(
  id: Id,
  call: Call<A>,
  release: (value: A) => PromiseLike<unknown>,
): Operation<Id, A> =>
  Effect.suspend(() => {
    let started: Fallible<A> | undefined;
    const start: Call<A> = (signal) => {
      started = call(signal);
      return started;
    };
    return Effect.onInterrupt(runOperation(id, start), () => Effect.promise(async () => started?.map(release)));
  });

/** Ties what `acquire` gives to the scope. */
export const inScope = <A, E, R>(
  acquired: Effect.Effect<A, E, R>,
  release: (value: A) => PromiseLike<unknown>,
): Effect.Effect<A, E, R | Scope.Scope> =>
  Effect.acquireRelease(acquired, (value) => Effect.promise(() => release(value)), { interruptible: true });

export const runScopedOperation = <Id extends OperationId, A extends AsyncDisposable>(
  id: Id,
  call: Call<A>,
): ScopedOperation<Id, A> => inScope(acquire(id, call, dispose), dispose);

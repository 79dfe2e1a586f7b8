import { Data } from 'effect';
import type { ErrorCode } from '../../core/kit.ts';
import type * as reasons from './reasons.generated.ts';

export * from './reasons.generated.ts';

export type Reason<Code extends ErrorCode = ErrorCode> = InstanceType<(typeof reasons)[`${Code}Error`]>;

/** The one error of every operation. `Effect.catchReason` picks out a reason by its tag. */
export class SandboxError<R extends Reason = Reason> extends Data.TaggedError('SandboxError')<{ readonly reason: R }> {
  override get message(): string {
    return this.reason.message;
  }
}

import { escapeMessage } from '../escape-controls.ts';
import { attempt } from './result.ts';

type WarningCode =
  | 'SANDBAY_CLEANUP_FAILED'
  | 'SANDBAY_CLEANUP_PENDING'
  | 'SANDBAY_ENGINE'
  | 'SANDBAY_NO_PROXY'
  | 'SANDBAY_KEPT'
  | 'SANDBAY_LOGIN'
  | 'SANDBAY_NOT_MARKED'
  | 'SANDBAY_REFUSED'
  | 'SANDBAY_SLOW_COPY'
  | 'SANDBAY_WATCH';

/** For what a user should hear of, where no call can return it. */
export const warn = (message: string, code: WarningCode): void =>
  process.emitWarning(escapeMessage(message), { type: 'SandbayWarning', code });

/** The first error is the one to return, so a clean-up that fails as well becomes a warning. */
export async function cleanUp(subject: string, work: () => PromiseLike<unknown>): Promise<void> {
  const done = await attempt(work);
  if (done.isErr()) warn(`${subject} was not cleaned up: ${done.error.message}`, 'SANDBAY_CLEANUP_FAILED');
}

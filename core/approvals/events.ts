import type { Fallible } from '../support/errors/result.ts';
import { begin, events } from '../support/events/channel.ts';
import { type CommandLine, programOf } from '../support/events/program.ts';

const refusals = ['decline', 'cancel', 'deny'] as const;

export function approval<T>(sandboxId: string, line: CommandLine, decide: () => Fallible<T>): Fallible<T> {
  if (!events.hasSubscribers) return decide();
  const end = begin({ type: 'approval', sandboxId, ...programOf(line), escalate: Boolean(line.escalate) });
  return decide()
    .andTee(() => end?.(undefined, { decision: 'accept' }))
    .orTee((error) => end?.(error, { decision: refusals.find((one) => one === error.details.decision) ?? 'none' }));
}

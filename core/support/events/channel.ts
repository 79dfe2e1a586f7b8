import { randomUUID } from 'node:crypto';
import { type Channel, channel } from 'node:diagnostics_channel';
import type { Fallible } from '../errors/result.ts';
import type { SandboxError } from '../errors/sandbox-error.ts';
import type { LifecycleEvent, SandboxEvent } from '../generated/types.ts';

export const events: Channel = channel('sandbay');

type Paired = Extract<SandboxEvent, { phase: string }>;
type Facts<Event = Paired> = Event extends Paired ? Omit<Event, 'phase' | 'id'> : never;

/** Only an error's code is published: its message can quote a command, a path or what a program printed. */
export type End = (error?: SandboxError, facts?: Partial<Facts>) => void;

/** Frozen, since all subscribers get the same object. */
export const publish = (event: SandboxEvent): void => events.publish(Object.freeze(event));

/** Publishes a start, and gives the function that publishes its end. With no subscriber it gives nothing. */
export function begin(facts: Facts): End | undefined {
  if (!events.hasSubscribers) return undefined;
  const start: Paired = { ...facts, phase: 'start', id: randomUUID() };
  const began = performance.now();
  publish(start);
  return (error, more) => {
    const durationMs = performance.now() - began;
    publish(Object.assign({ ...start }, more, { phase: 'end', durationMs }, error && { error: error.code }));
  };
}

export function lifecycle<T>(
  operation: LifecycleEvent['operation'],
  provider: string,
  sandboxId: string,
  work: () => Fallible<T>,
): Fallible<T> {
  const end = begin({ type: 'lifecycle', sandboxId, operation, provider });
  if (!end) return work();
  return work()
    .andTee(() => end())
    .orTee(end);
}

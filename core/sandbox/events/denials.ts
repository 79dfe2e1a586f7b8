import { okAsync } from 'neverthrow';
import { type Fallible, unlessAborted } from '../../support/errors/result.ts';
import { events, publish } from '../../support/events/channel.ts';
import type { Denial } from '../../support/generated/types.ts';
import type { Connection, Placement } from '../../support/seam/driver.ts';

/** A gateway that has hung must not hold up commands only because someone listens. */
const patienceMs = 5000;

/** The handles that watch each sandbox, with the set-up of those that do not hear yet. Only the first publishes. */
const watchers = new Map<string, Map<Connection, Fallible<void> | undefined>>();

/**
 * Has a sandbox's denials published, if someone subscribes. Node does not tell of a new subscriber, so this is
 * asked as a handle opens and before each command. It gives what to wait for, if anything, and never fails.
 */
export function watchingDenials({ id, root }: Placement, connection: Connection): Fallible<void> | undefined {
  const { network } = connection;
  if (!events.hasSubscribers || !network?.overhear) return undefined;
  const key = `${id}\0${root}`;
  const handles = watchers.get(key) ?? new Map<Connection, Fallible<void> | undefined>();
  if (handles.has(connection)) return handles.get(connection);

  const hear = (denial: Denial): void => {
    const [first] = handles.keys();
    if (first === connection) publish({ type: 'denial', sandboxId: id, ...denial });
  };
  const forget = (): void => {
    handles.delete(connection);
    if (handles.size === 0) watchers.delete(key);
  };
  const ready = unlessAborted(network.overhear(hear, forget).orTee(forget), AbortSignal.timeout(patienceMs))
    .orElse(() => okAsync())
    .map(() => {
      if (handles.has(connection)) handles.set(connection, undefined);
    });
  watchers.set(key, handles.set(connection, ready));
  return ready;
}

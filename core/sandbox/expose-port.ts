import { okAsync, ResultAsync } from 'neverthrow';
import type { Fallible } from '../errors/result.ts';
import type { Sandbox } from '../generated/types.ts';

const latest = new WeakMap<Sandbox, Fallible<void>>();

/** Adds a port to the exposed ones. Calls take turns, since each replaces the whole list. */
export function exposePort(sandbox: Sandbox, port: number): Fallible<void> {
  const exposed = ResultAsync.fromSafePromise(Promise.resolve(latest.get(sandbox))).andThen(() =>
    sandbox.ports.includes(port) ? okAsync(undefined) : sandbox.setPorts({ ports: [...sandbox.ports, port] }),
  );
  latest.set(sandbox, exposed);
  return exposed;
}

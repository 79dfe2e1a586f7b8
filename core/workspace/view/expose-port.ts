import { okAsync, ResultAsync } from 'neverthrow';
import type { Fallible } from '../../support/errors/result.ts';
import type { Sandbox } from '../../support/generated/types.ts';

const latest = new WeakMap<Sandbox, Fallible<void>>();

/** Calls take turns, since each replaces the whole list. */
function inTurn(sandbox: Sandbox, change: () => readonly number[], signal?: AbortSignal): Fallible<void> {
  const changed = ResultAsync.fromSafePromise(Promise.resolve(latest.get(sandbox))).andThen(() => {
    const ports = change();
    return ports.length === sandbox.ports.length ? okAsync(undefined) : sandbox.setPorts({ ports, signal });
  });
  latest.set(sandbox, changed);
  return changed;
}

/** Adds to the exposed ports. */
export const exposePorts = (sandbox: Sandbox, ports: readonly number[], signal?: AbortSignal): Fallible<void> =>
  inTurn(sandbox, () => [...new Set([...sandbox.ports, ...ports])], signal);

/** Stops exposing the ports that `choose` gives once it is this call's turn. */
export const withdrawPorts = (sandbox: Sandbox, choose: () => readonly number[]): Fallible<void> =>
  inTurn(sandbox, () => {
    const withdrawn = choose();
    return sandbox.ports.filter((port) => !withdrawn.includes(port));
  });

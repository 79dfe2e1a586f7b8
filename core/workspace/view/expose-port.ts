import { attempt, type Fallible, unwrap } from '../../support/errors/result.ts';
import type { Sandbox } from '../../support/generated/types.ts';
import { internalsOf } from '../internals.ts';

const inTurn = (sandbox: Sandbox, change: () => readonly number[], signal?: AbortSignal): Fallible<void> =>
  attempt(() =>
    internalsOf(sandbox).portTurns(async () => {
      const ports = change();
      if (ports.length !== sandbox.ports.length) await unwrap(sandbox.setPorts({ ports, signal }));
    }),
  );

/** Adds to the exposed ports. */
export const exposePorts = (sandbox: Sandbox, ports: readonly number[], signal?: AbortSignal): Fallible<void> =>
  inTurn(sandbox, () => [...new Set([...sandbox.ports, ...ports])], signal);

/** Stops exposing the ports that `choose` gives once it is this call's turn. */
export const withdrawPorts = (sandbox: Sandbox, choose: () => readonly number[]): Fallible<void> =>
  inTurn(sandbox, () => {
    const withdrawn = choose();
    return sandbox.ports.filter((port) => !withdrawn.includes(port));
  });

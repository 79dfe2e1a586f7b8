import { hiddenField, keep, type Sandbox, sharedView } from '../../core/kit.ts';
import type { HarnessSession, NetworkSession } from './framework.ts';
import type { HarnessSessionOptions, SessionState } from './session-members.ts';
import { processShim, restrictedShim, sessionShim } from './shim.generated.ts';

interface Origin extends HarnessSessionOptions {
  readonly sessionId?: string | undefined;
  readonly portsChosen?: boolean;
}

export interface ForkableSession extends NetworkSession {
  /** A view of the same sandbox with its own ports. `release`, `stop` and `destroy` end only the view's processes. */
  fork(options?: { readonly ports?: readonly number[] }): ForkableSession & { release(): Promise<void> };
}

const behind = hiddenField<SessionState>();

/** What is behind a session that this binding made, or behind its restricted view. */
export const stateOf = (session: HarnessSession): SessionState | undefined => behind.ofOriginal(session);

export function sessionFor(sandbox: Sandbox, { sessionId, portsChosen, anyUser }: Origin = {}): ForkableSession {
  const automaticPorts = !portsChosen && sandbox.capabilities.ports && sandbox.ports.length === 0;
  const restrictedView = restrictedShim(sandbox, { processShim });
  const onEnd = new Set<() => void>();
  const state = { sandbox, restrictedView, processShim, sessionId, automaticPorts, anyUser, onEnd };
  behind.attach(restrictedView, state);
  const shim = sessionShim(sandbox, state);
  const ending = (end: () => PromiseLike<void>) => async (): Promise<void> => {
    await end();
    for (const listener of state.onEnd) listener();
    state.onEnd.clear();
  };
  const fork: ForkableSession['fork'] = ({ ports: own } = {}) => {
    const view = sessionFor(sharedView(sandbox, own ?? []), { portsChosen: own !== undefined, anyUser });
    return Object.assign(view, { release: async () => view.stop() });
  };
  return behind.attach(Object.assign(shim, { fork, stop: ending(shim.stop), destroy: ending(shim.destroy) }), state);
}

/** A sandbox as a session for `agent.createSession({sandboxSession})`. The harness never stops it. */
export function toHarnessSession(sandbox: Sandbox, { anyUser }: HarnessSessionOptions = {}): ForkableSession {
  // The harness tells its sandbox nothing of a `detach()`, so any session may be a parked one.
  void keep(sandbox);
  return sessionFor(sandbox, { anyUser });
}

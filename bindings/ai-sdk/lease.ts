import type { HarnessSession } from './framework.ts';

export interface Lease<Session> {
  readonly sandboxSession: Session;
  suspend(): PromiseLike<void>;
  close(): PromiseLike<void>;
}

/** What a session manager takes its sandboxes from. */
export interface SessionSandboxes<Session> {
  acquire(sessionId: string, options: { resume: boolean; abortSignal?: AbortSignal }): PromiseLike<Lease<Session>>;
  discard?(sessionId: string): PromiseLike<void>;
}

/** The same object under a new identity, with some members replaced. Methods keep their own `this`. */
export const overlay = <T extends object>(target: T, members: Record<PropertyKey, unknown>): T =>
  new Proxy(Object.create(target), {
    get: (_, key) => {
      if (Object.hasOwn(members, key)) return members[key];
      const value: unknown = Reflect.get(target, key);
      return typeof value === 'function' ? value.bind(target) : value;
    },
  });

/** Hooks and tools are told no session id, so each lease has a session object of its own to be known by. */
export function aliasOf<Session extends HarnessSession>(session: Session, note: (alias: object) => void): Session {
  const inner: unknown = 'restricted' in session && typeof session.restricted === 'function' && session.restricted();
  const view = typeof inner === 'object' && inner !== null ? overlay(inner, {}) : undefined;
  const alias = overlay(session, view ? { restricted: () => view } : {});
  note(alias);
  if (view) note(view);
  return alias;
}

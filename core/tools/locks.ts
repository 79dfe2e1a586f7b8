import { AsyncLocalStorage } from 'node:async_hooks';
import { attempt, unlessAborted, unwrap } from '../support/errors/result.ts';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import type { Call } from './call.ts';

interface Holder {
  readonly queues: Call['queues'];
  readonly paths: readonly string[];
  done: boolean;
}

/** The calls whose hooks the running code is inside. */
const enclosing = new AsyncLocalStorage<readonly Holder[]>();

/**
 * Runs `work` once earlier calls on these paths are done. A call joins all of its queues in one step, so two cannot
 * wait for each other. One made from a hook, which holds locks already, shares those and never waits for more.
 */
export async function withLocks<T>(call: Call, paths: readonly string[], work: () => Promise<T>): Promise<T> {
  const { queues, signal } = call;
  const outer = enclosing.getStore()?.filter(({ done }) => !done) ?? [];
  const needed = paths.filter((path) => !outer.some((held) => held.queues === queues && held.paths.includes(path)));
  const busy = needed.find((path) => queues.has(path));
  if (outer.length > 0 && busy !== undefined) {
    const message = `Another call is using ${busy}, and a hook that waited for it could wait forever. Try again.`;
    throw new SandboxError('Unavailable', message);
  }

  const earlier = Promise.all(needed.map((path) => queues.get(path)));
  const holder: Holder = { queues, paths: needed, done: false };
  const result = unwrap(
    unlessAborted(
      attempt(() => earlier),
      signal,
    ),
  )
    // On older Nodes the storage slows every promise down, so it is used only where there are hooks.
    .then(() => (call.hooks.length > 0 ? enclosing.run([...outer, holder], work) : work()));
  const leave = (): void => {
    for (const path of needed) if (queues.get(path) === turn) queues.delete(path);
  };
  const turn: Promise<unknown> = Promise.allSettled([earlier, result]).then(leave);
  for (const path of needed) queues.set(path, turn);
  try {
    return await result;
  } finally {
    holder.done = true;
    // A call that was aborted in the queue keeps its place, which stands for those before it.
    if (!signal.aborted) leave();
  }
}

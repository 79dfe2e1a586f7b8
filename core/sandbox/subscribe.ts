import { posix } from 'node:path';
import { messageOf } from '../support/errors/convert.ts';
import type { Fallible } from '../support/errors/result.ts';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import { warn } from '../support/errors/warn.ts';
import type { Sandbox, WatchEvent } from '../support/generated/types.ts';

export interface Subscription {
  stop(): Promise<void>;
}

type Listener = (event: WatchEvent) => void;

// A listener has no way to hear of a failure, and a watch must not end unnoticed.
function report(path: string, error: unknown): void {
  if (SandboxError.isInstance(error) && error.code === 'Closed') return;
  warn(`Watching ${path}: ${messageOf(error)}`, 'SANDBAY_WATCH');
}

async function deliver(reader: ReadableStreamDefaultReader<WatchEvent>, top: string, listen: Listener): Promise<void> {
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    try {
      listen({ type: next.value.type, path: posix.relative(top, next.value.path) });
    } catch (error) {
      report(top, error);
    }
  }
}

/** Calls back for each change under a path. The events' paths are relative to it. */
export const subscribe = (sandbox: Sandbox, path: string, listen: Listener): Fallible<Subscription> =>
  sandbox.watch({ path, recursive: true }).map((events) => {
    const top = posix.resolve(sandbox.root, path);
    const reader = events.getReader();
    deliver(reader, top, listen).catch((error) => report(top, error));
    return { stop: () => reader.cancel().catch(() => {}) };
  });

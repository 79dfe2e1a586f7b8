import { posix } from 'node:path';
import { decodeJson } from '../machine/host/wire/frames.ts';
import { toSandboxError } from '../support/errors/convert.ts';
import type { Fallible } from '../support/errors/result.ts';
import { watchEvent } from '../support/generated/checks.ts';
import type { Machine, Sandbox, WatchEvent, WatchInput } from '../support/generated/types.ts';
import { mapStream } from '../support/streams/map.ts';

function parse(chunk: Uint8Array): WatchEvent {
  try {
    return decodeJson(watchEvent, chunk);
  } catch (error) {
    throw toSandboxError(error, 'read a change');
  }
}

export const watch = (machine: Machine, input: WatchInput): Fallible<ReadableStream<WatchEvent>> =>
  machine.watchChanges(input).map((chunks) => mapStream(chunks, parse, input.signal));

/** Like `watch`, with paths as Node gives them: below the watched directory, or the name of the watched file. */
export function watchRelative(sandbox: Sandbox, input: WatchInput): Fallible<ReadableStream<WatchEvent>> {
  const shorten = (path: string): string =>
    posix.relative(posix.resolve(sandbox.root, input.path), path) || posix.basename(path);
  return sandbox.watch(input).map((events) => mapStream(events, ({ type, path }) => ({ type, path: shorten(path) })));
}

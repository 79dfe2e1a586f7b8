import { toSandboxError } from '../errors/convert.ts';
import type { Fallible } from '../errors/result.ts';
import { watchEvent } from '../generated/checks.ts';
import type { Machine, WatchEvent, WatchInput } from '../generated/types.ts';
import { decodeJson } from '../host/wire/frames.ts';
import { mapStream } from '../streams/map.ts';

function parse(chunk: Uint8Array): WatchEvent {
  try {
    return decodeJson(watchEvent, chunk);
  } catch (error) {
    throw toSandboxError(error, 'read a change');
  }
}

export const watch = (machine: Machine, input: WatchInput): Fallible<ReadableStream<WatchEvent>> =>
  machine.watchChanges(input).map((chunks) => mapStream(chunks, parse, input.signal));

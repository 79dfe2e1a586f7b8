import { decodeJson } from '../machine/host/wire/frames.ts';
import { toSandboxError } from '../support/errors/convert.ts';
import type { Fallible } from '../support/errors/result.ts';
import { watchEvent } from '../support/generated/checks.ts';
import type { Machine, WatchEvent, WatchInput } from '../support/generated/types.ts';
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

import { limits } from '../../../../spec/limits.ts';
import * as checks from '../../../support/generated/checks.ts';
import type { Content } from '../../../support/generated/types.ts';
import { checked } from '../../../support/validation/explain.ts';
import { type Check, passes } from '../../../support/validation/is.ts';
import type { Incoming } from './incoming.ts';
import type { Streams } from './streams.ts';

/** The input or the output of an operation. */
export interface Side<T> {
  readonly check: Check<T>;
  /** The fields that travel as streams, and what they become on arrival. `''` is the whole value. */
  readonly attachments: Readonly<Record<string, 'bytes' | 'stream'>>;
}

export interface WireOperation<Input, Output> {
  readonly name: string;
  readonly input: Side<Input>;
  readonly output: Side<Output>;
  readonly background?: boolean;
}

export interface Payload {
  readonly value?: unknown;
  readonly streams?: Readonly<Record<string, number>> | undefined;
}

export type Arrivals = ReadonlyMap<string, Incoming>;

/** Splits a value into JSON and streams. Call `start` once the JSON is on its way. */
export function pack<T>(side: Side<T>, value: T, streams: Streams): { payload: Payload; start(): void } {
  const names = Object.keys(side.attachments);
  if (names.length === 0) return { payload: { value }, start: () => {} };
  const fields: Record<string, unknown> = names[0] === '' ? { '': value } : { ...(value ?? {}) };
  const ids: Record<string, number> = {};
  const contents: [number, Content][] = [];
  for (const name of names) {
    const content = fields[name];
    // Empty text needs no stream, and `start` must know it from a stream that has yet to end.
    if (content === '' && side.attachments[name] === 'stream') continue;
    delete fields[name];
    if (!passes(checks.content, content)) continue;
    ids[name] = streams.reserve();
    contents.push([ids[name], content]);
  }
  return {
    payload: { value: fields, streams: ids },
    start: () => {
      for (const [id, content] of contents) void streams.send(id, content);
    },
  };
}

/** Opens the streams that a message names. It must run before the next frame, which may be their data. */
export function expectStreams(side: Side<unknown>, payload: Payload, streams: Streams): Arrivals {
  const arrivals = new Map<string, Incoming>();
  for (const [name, id] of Object.entries(payload.streams ?? {})) {
    if (!Object.hasOwn(side.attachments, name)) throw new Error('a stream was not asked for');
    arrivals.set(name, streams.expect(id));
  }
  return arrivals;
}

/** Joins the JSON and the streams again, and checks the result. */
export async function unpack<T>(side: Side<T>, payload: Payload, arrivals: Arrivals): Promise<T> {
  if (arrivals.size === 0) return checked(side.check, payload.value, 'the value');
  const value = payload.value ?? {};
  // Spreading a long string or list would make a field of each of its items.
  if (typeof value !== 'object' || Array.isArray(value)) throw new Error('the value is not an object');
  const fields: Record<string, unknown> = { ...value };
  for (const [name, incoming] of arrivals) {
    fields[name] =
      side.attachments[name] === 'bytes' ? await incoming.collect(limits.wholeFileBytes) : incoming.toStream();
  }
  return checked(side.check, arrivals.has('') ? fields[''] : fields, 'the value');
}

import Type, { type TObject, type TOptional, type TProperties, type TSchema } from 'typebox';
import type { Capability } from './capabilities.ts';
import type { ErrorCode } from './errors.ts';

export interface Operation {
  description: string;
  /** A call answers once, a stream keeps answering, and a resource lives until it is closed. */
  kind: 'call' | 'stream' | 'resource';
  /** The fields of the one argument. Every operation also takes `signal`. */
  input: TProperties;
  /** Fields of which the caller gives one and only one. */
  exactlyOne?: string[];
  output?: TSchema;
  /** Codes beyond `commonErrors`. */
  errors?: ErrorCode[];
  capability?: Capability;
  /** Waiting for the answer does not keep the caller's process alive. */
  background?: boolean;
}

export type Operations = Record<string, Operation>;

/** An object that users hold, such as a sandbox or a process. */
export interface Handle {
  name: string;
  /** Starts the names of its input types, which keeps `close` of one handle apart from another's. */
  prefix: string;
  description: string;
  properties: TProperties;
  operations: Operations;
  /** What `await using` does. Without it the handle is not disposable. */
  dispose?: string;
}

/** A function that builds something from options, without I/O. */
export interface Constructor {
  description: string;
  options: TSchema;
}

/** Edge cases, by the heading in the reference that they go under. Unlike descriptions, they stay out of the types. */
export type Details = Record<string, string[]>;

/** Gives a schema a name in the generated types and the reference. */
export const named = (title: string, summary: string, schema: TSchema): TSchema => ({
  ...schema,
  title,
  summary,
});

export const field = (schema: TSchema, description: string): TSchema => ({ ...schema, description });

export const optional = (schema: TSchema, description: string): TOptional<TSchema> =>
  Type.Optional(field(schema, description));

/** An object that refuses unknown fields, so that a misspelt option is an error. */
export const shape = (properties: TProperties, exactlyOne?: string[]): TObject =>
  Type.Object(properties, { additionalProperties: false, exactlyOne });

/** Keeps the value out of error messages. */
export const secret = (schema: TSchema): TSchema => ({ ...schema, secret: true });

/** A value that JSON cannot hold: `native` names its check and `typescript` its type. */
const native = (check: string, typescript: string): TSchema => Type.Unsafe({ native: check, typescript });

export const Bytes = native('bytes', 'Uint8Array');
export const ByteStream = native('stream', 'ReadableStream<Uint8Array>');
export const Signal = native('signal', 'AbortSignal');
export const Content = named(
  'Content',
  'Bytes to send: text (as UTF-8), a buffer, or a stream of any length.',
  native('content', 'string | Uint8Array | ReadableStream<Uint8Array> | AsyncIterable<Uint8Array>'),
);
export const streamOf = (item: TSchema): TSchema => Type.Unsafe({ native: 'stream', items: item });
export const handle = (name: string): TSchema => native('handle', name);
/** `mentions` are the named schemas in the signature that nothing else reaches. */
export const callback = (signature: string, ...mentions: TSchema[]): TSchema => ({
  ...native('callback', signature),
  mentions,
});

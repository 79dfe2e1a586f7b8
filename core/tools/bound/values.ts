import { messageOf } from '../../support/errors/convert.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';

/** Gives a text that fits as it is, and otherwise its start with a note. It never rejects. */
export type Bound = (text: string) => Promise<string>;

export const isObject = (value: unknown): value is Record<PropertyKey, unknown> =>
  typeof value === 'object' && value !== null;

const partType = /^(text|(image|file)(-.+)?|audio|video|document|media|resource(_link)?)$/;
const payloads = ['text', 'content', 'data', 'source', 'url', 'uri', 'image', 'resource', 'fileId'];

/** A part of a message, as the AI SDK, TanStack and MCP write them. */
const isPart = (value: unknown): value is Record<PropertyKey, unknown> =>
  isObject(value) && partType.test(String(value.type)) && payloads.some((key) => key in value);

const isMedia = (value: unknown): boolean =>
  ArrayBuffer.isView(value) || value instanceof ArrayBuffer || (isPart(value) && value.type !== 'text');

const isData = (value: unknown): value is Record<PropertyKey, unknown> =>
  isObject(value) && (Array.isArray(value) || [Object.prototype, null].includes(Object.getPrototypeOf(value)));

const holdsMedia = (value: unknown): boolean =>
  isMedia(value) || (isData(value) && Object.values(value).some(holdsMedia));

const isParts = (value: unknown): value is Record<PropertyKey, unknown>[] =>
  Array.isArray(value) && value.length > 0 && value.every(isPart);

/** The text parts share the limits. If they pass them, the first stands for all. */
async function boundParts(parts: Record<PropertyKey, unknown>[], bound: Bound): Promise<unknown[]> {
  const texts = parts.filter(({ type }) => type === 'text');
  const whole = texts.map((part) => part.text ?? part.content).join('\n');
  const text = await bound(whole);
  if (text === whole) return parts;
  return parts
    .filter((part) => part.type !== 'text' || part === texts[0])
    .map((part) => (part === texts[0] ? { ...part, ['text' in part ? 'text' : 'content']: text } : part));
}

/** Cuts each string by itself, and keeps the shape. */
async function boundStrings(value: unknown, bound: Bound): Promise<unknown> {
  if (typeof value === 'string') return bound(value);
  if (isParts(value)) return boundParts(value, bound);
  if (isMedia(value) || !isData(value)) return value;
  if (Array.isArray(value)) return Promise.all(value.map((item) => boundStrings(item, bound)));
  const entries = Object.entries(value).map(async ([key, item]) => [key, await boundStrings(item, bound)]);
  return Object.fromEntries(await Promise.all(entries));
}

export interface Bounds {
  readonly bound: Bound;
  fits(text: string): boolean;
}

function jsonOf(value: unknown): string | undefined {
  try {
    return JSON.stringify(value);
  } catch {
    // The framework says what is wrong with it.
    return undefined;
  }
}

/** Data that is too long becomes the start of its JSON, unless something depends on its shape. */
export async function boundValue(value: unknown, { bound, fits }: Bounds, keepShape: boolean): Promise<unknown> {
  if (typeof value === 'string') return bound(value);
  if (isMedia(value)) return value;
  const json = jsonOf(value);
  if (json === undefined) return value;
  if (keepShape || isParts(value) || (isObject(value) && isParts(value.content)) || holdsMedia(value)) {
    return boundStrings(value, bound);
  }
  // Indented, so that the saved file can be read a page at a time.
  return fits(json) ? value : bound(JSON.stringify(value, undefined, 2));
}

/** What the AI SDK's `toModelOutput` gives. */
export async function boundModelOutput(output: unknown, bounds: Bounds): Promise<unknown> {
  if (!isObject(output) || !('value' in output)) return output;
  const value = await boundValue(output.value, bounds, false);
  return {
    ...output,
    value,
    type:
      typeof value === 'string' && value !== output.value ? String(output.type).replace('json', 'text') : output.type,
  };
}

export async function boundSandboxError(error: SandboxError, bound: Bound): Promise<SandboxError> {
  const message = await bound(error.message);
  return message === error.message ? error : new SandboxError(error.code, message, error);
}

export async function boundThrown(error: unknown, bound: Bound): Promise<unknown> {
  if (SandboxError.isInstance(error)) return boundSandboxError(error, bound);
  if (!(error instanceof Error)) return typeof error === 'string' ? bound(error) : error;
  // The same object, since a copy would lose its class's private fields.
  const value = await bound(messageOf(error));
  if (value !== error.message) Reflect.defineProperty(error, 'message', { value, writable: true, configurable: true });
  return error;
}

import { AsyncLocalStorage } from 'node:async_hooks';
import { setTimeout as delay } from 'node:timers/promises';
import { inspect, isDeepStrictEqual } from 'node:util';
import type { Result, ResultAsync } from 'neverthrow';
import { type ErrorCode, SandboxError } from '../../core/index.ts';
import { toldOf } from './partly.ts';

type Pending<T> = ResultAsync<T, SandboxError> | Promise<Result<T, SandboxError>>;

/** How long anything that should be prompt may take on a busy machine. Far below the cases' `sleep 60`. */
const patienceMs = (): number => patience.getStore()?.ms ?? 20_000;

/** Lets a run that knows a wait to be hopeless cut it short. */
export const patience = new AsyncLocalStorage<{ ms?: number }>();

export const show = (value: unknown): string =>
  value instanceof Error
    ? `${SandboxError.isInstance(value) ? `${value.code} from ${value.operation}` : value.name}: ${value.message}`
    : inspect(value, { maxStringLength: 300, maxArrayLength: 40, breakLength: Number.POSITIVE_INFINITY });

export class Mismatch extends Error {
  constructor(what: string, expected: string, happened: string) {
    super(`${what}: expected ${expected}, but got ${happened}`);
  }
}

export function holds(what: string, condition: boolean, expected: string, actual: unknown): void {
  if (!condition) throw new Mismatch(what, expected, show(actual));
}

export function equal(what: string, actual: unknown, expected: unknown): void {
  holds(what, isDeepStrictEqual(actual, expected), show(expected), actual);
}

/** Compares only the fields that `expected` has, less those that a framework does not report. */
export function has<T extends object>(what: string, actual: T | undefined, expected: Partial<T>): void {
  const keys = toldOf(actual ?? {}, Object.keys(expected));
  const fieldsOf = (from: object): object => Object.fromEntries(keys.map((key) => [key, Reflect.get(from, key)]));
  equal(what, fieldsOf(actual ?? {}), fieldsOf(expected));
}

export function sameBytes(what: string, actual: Uint8Array, expected: Uint8Array): void {
  if (Buffer.compare(actual, expected) === 0) return;
  const at = expected.findIndex((byte, index) => byte !== actual[index]);
  const happened = `${actual.length} bytes, differing from offset ${at === -1 ? expected.length : at}`;
  throw new Mismatch(what, `the same ${expected.length} bytes`, happened);
}

export async function must<T>(pending: Pending<T>): Promise<T> {
  const result = await pending;
  if (result.isErr()) throw new Mismatch('A call', 'success', show(result.error));
  return result.value;
}

export async function fails(what: string, pending: Pending<unknown>, code: ErrorCode): Promise<SandboxError> {
  const result = await pending;
  if (result.isOk()) throw new Mismatch(what, code, 'success');
  holds(what, SandboxError.isInstance(result.error) && result.error.code === code, code, result.error);
  return result.error;
}

export async function promptly<T>(what: string, pending: T, limitMs = patienceMs()): Promise<Awaited<T>> {
  const late = Promise.withResolvers<never>();
  const timer = setTimeout(() => late.reject(new Mismatch(what, `an end within ${limitMs} ms`, 'none')), limitMs);
  return Promise.race([pending, late.promise]).finally(() => clearTimeout(timer));
}

/** Repeats a check until it stops throwing, less and less often, since the checks add to a busy machine's load. */
export async function eventually<T>(check: () => Promise<T>): Promise<T> {
  const start = Date.now();
  for (let pauseMs = 20; ; pauseMs = Math.min(pauseMs * 2, 320)) {
    try {
      return await check();
    } catch (error) {
      if (!(error instanceof Mismatch) || Date.now() - start > patienceMs()) throw error;
      await delay(pauseMs);
    }
  }
}

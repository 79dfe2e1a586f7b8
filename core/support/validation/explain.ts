import { SandboxError } from '../errors/sandbox-error.ts';
import { type Check, type Problem, passes } from './is.ts';

function show({ actual, secret }: Problem): string {
  if (actual === undefined) return 'nothing';
  if (actual === null) return 'null';
  if (Array.isArray(actual)) return actual.length === 0 ? 'an empty array' : 'an array';
  if (typeof actual === 'object') {
    const keys = ArrayBuffer.isView(actual) ? [] : Object.keys(actual).slice(0, 8);
    if (keys.length > 0) return `an object with ${keys.join(', ')}`;
    const kind = actual.constructor?.name ?? 'Object';
    return kind === 'Object' ? 'an empty object' : `an instance of ${kind}`;
  }
  if (secret || typeof actual === 'function') return `a ${typeof actual}`;
  if (typeof actual === 'bigint') return `${actual}n`;
  if (typeof actual !== 'string') return String(actual);
  return actual.length > 80
    ? `${JSON.stringify(actual.slice(0, 80))}… (${actual.length} characters)`
    : JSON.stringify(actual);
}

/** Names the field, what was expected and what arrived. */
export function explain(problem: Problem, whole: string): string {
  const subject = problem.path.length === 0 ? whole : `\`${problem.path.join('.')}\``;
  return `${subject} must be ${problem.expected}, but got ${show(problem)}`;
}

export const invalidInput = (operation: string, problem: Problem): SandboxError =>
  new SandboxError('InvalidInput', `${operation}: ${explain(problem, 'the argument')}.`, {
    operation,
    details: { field: problem.path.join('.') },
  });

/** Gives the value its type, or throws what is wrong with it. */
export function checked<T>(check: Check<T>, value: unknown, whole: string): T {
  if (passes(check, value)) return value;
  const problem = check(value);
  throw new Error(problem && explain(problem, whole));
}

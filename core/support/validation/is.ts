/** Why a value was refused. */
export interface Problem {
  /** The way from the checked value to the field at fault. */
  path: string[];
  expected: string;
  actual: unknown;
  /** The value must not be shown. */
  secret?: boolean;
}

/** Gives the problem with a value, or nothing when the value is a `T`. */
export type Check<T = never> = ((value: unknown) => Problem | undefined) & { readonly proves?: T };

export const passes = <T>(check: Check<T>, value: unknown): value is T => check(value) === undefined;

type AnyCheck = Check<unknown>;

const rule =
  (expected: string, test: (value: unknown) => boolean): Check =>
  (actual) =>
    test(actual) ? undefined : { path: [], expected, actual };

const within = (key: string, problem: Problem): Problem => ({ ...problem, path: [key, ...problem.path] });

const isObject = (value: unknown): value is Record<PropertyKey, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const isStream = (value: unknown): boolean => isObject(value) && typeof value[Symbol.asyncIterator] === 'function';

export const anything: Check = () => undefined;
export const nothing = rule('nothing', (value) => value === undefined);
export const string = rule('a string', (value) => typeof value === 'string');
export const boolean = rule('true or false', (value) => typeof value === 'boolean');
export const number = rule('a finite number', Number.isFinite);
export const callback = rule('a function', (value) => typeof value === 'function');
export const handle = rule('an object that Sandbay made', isObject);
export const bytes = rule('a Uint8Array', (value) => value instanceof Uint8Array);
export const stream = rule('a stream', isStream);
export const signal = rule(
  'an AbortSignal',
  (value) =>
    isObject(value) &&
    'aborted' in value &&
    [value.addEventListener, value.removeEventListener].every((method) => typeof method === 'function'),
);
export const content = rule(
  'a string, a Uint8Array or a stream of bytes',
  (value) => typeof value === 'string' || value instanceof Uint8Array || isStream(value),
);

export const matching = (pattern: RegExp, expected: string): Check =>
  rule(expected, (value) => typeof value === 'string' && pattern.test(value));

export const integer = (minimum: number, maximum?: number): Check =>
  rule(
    maximum === undefined ? `an integer of at least ${minimum}` : `an integer from ${minimum} to ${maximum}`,
    (value) =>
      typeof value === 'number' && Number.isSafeInteger(value) && value >= minimum && value <= (maximum ?? value),
  );

export const between = (minimum: number, maximum: number): Check =>
  rule(
    `a number from ${minimum} to ${maximum}`,
    (value) => typeof value === 'number' && value >= minimum && value <= maximum,
  );

export const oneOf = (choices: readonly unknown[]): Check =>
  rule(choices.map((choice) => JSON.stringify(choice)).join(' or '), (value) => choices.includes(value));

export const optional =
  (check: AnyCheck): Check =>
  (value) =>
    value === undefined ? undefined : check(value);

export const secret =
  (check: AnyCheck): Check =>
  (value) => {
    const problem = check(value);
    return problem && { ...problem, secret: true };
  };

export const union =
  (checks: AnyCheck[]): Check =>
  (actual) => {
    const problems = checks.flatMap((check) => check(actual) ?? []);
    if (problems.length < checks.length) return undefined;
    // A problem inside the value comes from the alternative that the user meant.
    const inner = problems.find((problem) => problem.path.length > 0);
    const expected = [...new Set(problems.map((problem) => problem.expected))].join(', or ');
    return inner ?? { path: [], expected, actual, secret: problems.some((problem) => problem.secret) };
  };

export const array =
  (item: AnyCheck, minItems: number): Check =>
  (actual) => {
    if (!Array.isArray(actual) || actual.length < minItems) {
      return { path: [], expected: minItems > 0 ? 'a non-empty array' : 'an array', actual };
    }
    for (const [index, value] of actual.entries()) {
      const problem = item(value);
      if (problem) return within(String(index), problem);
    }
    return undefined;
  };

export const record =
  (key: AnyCheck, item: AnyCheck, most?: number): Check =>
  (actual) => {
    // A Map has no own keys, and would pass for empty.
    if (!isObject(actual) || Symbol.iterator in actual) return { path: [], expected: 'a plain object', actual };
    if (most !== undefined && Object.keys(actual).length > most)
      return { path: [], expected: `an object with at most ${most} keys`, actual };
    for (const [name, value] of Object.entries(actual)) {
      const badKey = key(name);
      if (badKey) return { ...badKey, expected: `an object in which each key is ${badKey.expected}` };
      const problem = item(value);
      if (problem) return within(name, problem);
    }
    return undefined;
  };

export function object(fields: Record<string, AnyCheck>, exactlyOne?: string[]): Check {
  const entries = Object.entries(fields);
  return (actual) => {
    if (!isObject(actual)) return { path: [], expected: 'an object', actual };
    for (const name of Object.keys(actual)) {
      if (Object.hasOwn(fields, name) || actual[name] === undefined) continue;
      const expected = `left out (the known fields are ${Object.keys(fields).join(', ')})`;
      return { path: [name], expected, actual: actual[name], secret: true };
    }
    for (const [name, check] of entries) {
      const problem = check(actual[name]);
      if (problem) return within(name, problem);
    }
    const given = exactlyOne?.filter((name) => actual[name] !== undefined);
    if (given === undefined || given.length === 1) return undefined;
    return { path: [], expected: `an object with exactly one of ${exactlyOne?.join(' and ')}`, actual };
  };
}

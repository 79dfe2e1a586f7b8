import { unescape as percentDecode } from 'node:querystring';
import { type Context, createContext, Script } from 'node:vm';
import { limits } from '../../spec/limits.ts';
import type { Matcher, PairMatcher, RequestMatch } from '../support/generated/types.ts';
import { Refusal } from './refusal.ts';

export type Pair = readonly [name: string, value: string];

/** A request as the sandbox sent it. */
export interface RequestHead {
  readonly method: string;
  /** The path and the query, undecoded. */
  readonly url: string;
  readonly headers: readonly Pair[];
}

type Test<T> = (subject: T) => boolean;

let runner: { readonly script: Script; readonly context: Context } | undefined;

/** The sandbox chooses the text, and could choose one on which an expression backtracks for years. */
function inTime(test: () => boolean): boolean {
  runner ??= { script: new Script('test()'), context: createContext() };
  try {
    return runner.script.runInContext(Object.assign(runner.context, { test }), { timeout: limits.matcherRegexMs });
  } catch {
    const message = `The regular expression of a request transformation took too long on this request: over ${limits.matcherRegexMs} ms.`;
    throw new Refusal(500, message);
  }
}

const hasRegex = ({ path, queryString = [], headers = [] }: RequestMatch): boolean =>
  [path, ...[...queryString, ...headers].flatMap(({ key, value }) => [key, value])].some(
    (matcher) => matcher?.regex !== undefined,
  );

function compileText(
  matcher: Matcher | undefined,
  normalize = (text: string): string => text,
  flags = '',
): Test<string> {
  const { exact, startsWith, regex } = matcher ?? {};
  const expression = regex === undefined ? undefined : new RegExp(regex, flags);
  return (subject) => {
    const text = normalize(subject);
    return (
      (exact === undefined || text === normalize(exact)) &&
      (startsWith === undefined || text.startsWith(normalize(startsWith))) &&
      (expression === undefined || expression.test(text))
    );
  };
}

/** Whether some server could read a `.` or `..` segment in the path, or end it early. */
function mayLeave(path: string): boolean {
  const decoded = percentDecode(percentDecode(path));
  return path.includes('#') || /\0|%(2e|2f|5c|25)|[/\\]\.\.?\s*($|[/\\;?#])/i.test(decoded);
}

/** Undoes the escapes that mean nothing, so that `/%61dmin` is `/admin`. */
const normalizeEscapes = (path: string): string =>
  path.replace(/%[\da-f]{2}/gi, (code) => {
    const character = percentDecode(code);
    return /[\w.~-]/.test(character) ? character : code.toUpperCase();
  });

function compilePath(matcher: Matcher | undefined): Test<string> {
  if (matcher === undefined) return () => true;
  const test = compileText(matcher, normalizeEscapes);
  const spellsSeparators = /%2f|%5c|\/\//i.test(matcher.exact ?? matcher.startsWith ?? matcher.regex ?? '');
  // Servers differ on whether these separate segments, so both readings must match.
  const separated = (path: string): string => path.replace(/(%2f|%5c|[/\\])+/gi, '/');
  return (path) => !mayLeave(path) && test(path) && (spellsSeparators || test(separated(path)));
}

function compilePairs(matchers: readonly PairMatcher[] = [], anyCase = false): Test<readonly Pair[]> {
  const tests = matchers.map(({ key, value }): Test<Pair> => {
    const testKey = anyCase ? compileText(key, (name) => name.toLowerCase(), 'i') : compileText(key);
    const testValue = compileText(value);
    return ([name, text]) => testKey(name) && testValue(text);
  });
  return (pairs) => tests.every((test) => pairs.some(test));
}

/** The request's method, and those that it asks a server to take it for. */
const methodsOf = ({ method, headers }: RequestHead): string[] => [
  method,
  ...headers
    .filter(([name]) => /^x-(http-method|http-method-override|method-override)$/i.test(name))
    .map(([, value]) => value.toUpperCase()),
];

/** Tests all but the host. Throws a SyntaxError for a bad regular expression. */
export function compileMatch(match: RequestMatch): Test<RequestHead> {
  const methods = match.method?.map((method) => method.toUpperCase());
  const testPath = compilePath(match.path);
  const testQuery = compilePairs(match.queryString);
  const testHeaders = compilePairs(match.headers, true);
  // The answer to TRACE is the request itself, secret included.
  const testMethod: Test<string> = (method) => !/TRAC[EK]/.test(method) && (methods?.includes(method) ?? true);
  const test: Test<RequestHead> = (request) => {
    const [path = ''] = request.url.split('?', 1);
    return (
      methodsOf(request).every(testMethod) &&
      testPath(path) &&
      testQuery([...new URLSearchParams(request.url.slice(path.length))]) &&
      testHeaders(request.headers)
    );
  };
  return hasRegex(match) ? (request) => inTime(() => test(request)) : test;
}

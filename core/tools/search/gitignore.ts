import type { Ignore } from 'ignore';
import type { Call } from '../call.ts';
import { entryAt } from '../paths.ts';

/** One .gitignore. `prefix` is its directory, relative to the root and with a slash at its end, or empty. */
export interface Rules {
  readonly prefix: string;
  readonly patterns: Ignore;
}

/** The nearest file that speaks of the path decides. */
export function isIgnored(stack: readonly Rules[], path: string): boolean {
  const verdicts = stack.map(({ prefix, patterns }) => patterns.test(path.slice(prefix.length)));
  return verdicts.findLast(({ ignored, unignored }) => ignored || unignored)?.ignored ?? false;
}

/** Rules that ignore a directory which is entered all the same would hide all that it holds. */
export const entering = (stack: readonly Rules[], directory: string): Rules[] =>
  stack.filter(({ prefix, patterns }) => prefix === directory || !patterns.ignores(directory.slice(prefix.length)));

export async function parseRules(prefix: string, text: string): Promise<Rules> {
  const { default: ignore } = await import('ignore');
  return { prefix, patterns: ignore({ ignorecase: false, allowRelativePaths: true }).add(text) };
}

async function rulesOf(call: Call, prefix: string): Promise<Rules[]> {
  const path = `${await call.realRoot()}/${prefix}.gitignore`;
  const [entry, content] = await Promise.all([
    entryAt(call, path),
    call.sandbox.readFile({ path, length: 2 ** 20, signal: call.signal }),
  ]);
  // Like git, it goes on without one that is a link or cannot be read.
  if (entry?.type !== 'file' || content.isErr()) return [];
  return [await parseRules(prefix, new TextDecoder().decode(content.value))];
}

export const rulesIn = async (call: Call, prefixes: readonly string[]): Promise<Rules[]> =>
  (await Promise.all(prefixes.map((prefix) => rulesOf(call, prefix)))).flat();

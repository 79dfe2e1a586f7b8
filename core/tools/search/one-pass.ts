import type { Call } from '../call.ts';
import { entering, isIgnored, parseRules, type Rules } from './gitignore.ts';
import { ripgrepTree, runOnPaths } from './helper.ts';
import { prefixOf } from './listing.ts';
import { type Candidates, type Search, wideMark } from './program.ts';
import type { Scope } from './scope.ts';

/** Some ripgrep reads such a line of a .gitignore otherwise than git does, and could leave out a wanted file. */
const misread = /[\ufeff\ufffd]|^[^#]*([{}]|\[:|\[[^\]]*$|[^\S \r]\r?$|\r\r$)/;

/** The .gitignore files that ripgrep meets, by their prefixes, unless it may misread one. */
async function readRules(printed: string): Promise<Map<string, Rules> | undefined> {
  const rows = [...printed.matchAll(/(?:\.\/)?([^\0]*)\0([^\n]*)\n/g)];
  // ripgrep 13 obeys a .rgignore although it is told not to.
  if (rows.some(([, path = '', line = '']) => path.endsWith('.rgignore') || misread.test(line))) return undefined;
  const files = [...Map.groupBy(rows, ([, path = '']) => prefixOf(path))];
  const rules = files.map(([prefix, lines]) => parseRules(prefix, lines.map(([, , line]) => line).join('\n')));
  return new Map((await Promise.all(rules)).map((one) => [one.prefix, one]));
}

/** Our reading of the rules has the last word: ripgrep 13, for one, drops them inside a nested repository. */
function admitting({ path, inherited, wants }: Scope, rules: Map<string, Rules>): (file: string) => boolean {
  const start = path && `${path}/`;
  const stacks = new Map<string, readonly Rules[] | undefined>();
  const withOwn = (above: readonly Rules[], prefix: string): Rules[] => [...above, rules.get(prefix) ?? []].flat();
  stacks.set(start, withOwn(inherited, start));
  /** Gives nothing for a directory that is ignored. */
  function stackIn(prefix: string): readonly Rules[] | undefined {
    if (stacks.has(prefix) || prefix.length <= start.length) return stacks.get(prefix);
    const above = stackIn(prefixOf(prefix.slice(0, -1)));
    stacks.set(prefix, above && !isIgnored(above, prefix) ? withOwn(entering(above, prefix), prefix) : undefined);
    return stacks.get(prefix);
  }
  return (file) => {
    const stack = wants(file) && stackIn(prefixOf(file));
    return stack ? !isIgnored(stack, file) : false;
  };
}

/**
 * One round trip, in which ripgrep finds the files of a directory too. It gives nothing where ripgrep is missing, or
 * cannot do that.
 */
export async function inOnePass(call: Call, scope: Scope, search: Search, glob = ''): Promise<Candidates | undefined> {
  // It takes the rules of all directories above, also those outside the root, or else only rules for where it runs.
  if (scope.inherited.some(({ prefix }) => prefix !== '')) return undefined;
  const above = scope.inherited.map(() => '.gitignore');
  const tree = [...ripgrepTree, '--no-ignore-parent', '-0', `./${scope.path}`];
  const run = (...args: string[]): ReturnType<typeof runOnPaths> =>
    runOnPaths(call, 'exec "$@"', [], [...tree, ...above.map((file) => `--ignore-file=${file}`), ...args]);
  // Unlike a glob, a type does not bring ignored files back.
  const endings = /^(?:\*\*\/)?(\*\.(?:\w+|\{\w+(?:,\w+)+\}))$/.exec(glob)?.[1];
  const types = endings ? [`--type-add=wanted:${endings}`, '--type=wanted'] : [];
  const naming = ({ ripgrep, options }: Search, encoding: string): ReturnType<typeof run> =>
    run('--binary', '-l', '--encoding', encoding, ...types, ...options, '-e', ripgrep);
  const [ignoreFiles, { stdout, stderr, exitCode }] = await Promise.all([
    run('-g', '.{git,rg}ignore', '--encoding', 'none', '-a', '-H', '-N', '--no-heading', '-e', '', ...above),
    // It decodes UTF-16 on its way, which spares a search that has matches a second reading of the tree.
    naming(search, 'auto'),
  ]);
  if (stdout === '' && exitCode !== 1) return undefined;
  const rules = await readRules(ignoreFiles.stdout);
  if (rules === undefined) return undefined;
  const admits = admitting(scope, rules);
  const pathsIn = (printed: string): string[] =>
    printed
      .split('\0')
      .slice(0, -1)
      .map((name) => name.slice(2))
      .filter(admits);
  const paths = pathsIn(stdout);
  const marked = paths.length > 0 ? [] : pathsIn((await naming(wideMark, 'none')).stdout);
  return { matching: { paths, stderr, onlyBytes: false }, marked };
}

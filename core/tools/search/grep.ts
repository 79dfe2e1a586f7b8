import { withVariables } from '../../machine/shell/quote.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { GrepToolInput } from '../../support/generated/types.ts';
import type { Call } from '../call.ts';
import { notText } from '../files/kind.ts';
import { count, cutLine, fitting } from '../output.ts';
import { shown } from '../paths.ts';
import searching from './grep.sh.ts';
import { complaints, ripgrepTree, runOnPaths } from './helper.ts';
import { patternsFor } from './pattern.ts';
import { nothingFound, type Scope, scopeOf } from './scope.ts';
import { findFiles } from './walk.ts';

const most = { lines: 500, files: 200, lineLength: 500, headBytes: 1024 };
const badPattern = 3;

const script = withVariables(
  { bad_pattern: badPattern, most_bytes: most.lineLength * 4 + 8, most_lines: most.lines + 1 },
  searching,
);

/** The first of the files that are text, those among them that are not, and how many were not looked at. */
async function textFiles(
  call: Call,
  paths: readonly string[],
): Promise<{ files: string[]; binary: string[]; rest: number }> {
  const root = await call.realRoot();
  const files: string[] = [];
  let seen = 0;
  while (seen < paths.length && files.length < most.files) {
    const batch = paths.slice(seen, seen + Math.min(most.files - files.length, 100));
    const heads = await Promise.all(
      batch.map((path) =>
        call.sandbox.readFile({ path: `${root}/${path}`, length: most.headBytes, signal: call.signal }),
      ),
    );
    files.push(...batch.filter((_, index) => !heads[index]?.map(notText).unwrapOr(undefined)));
    seen += batch.length;
  }
  const text = new Set(files);
  return { files, binary: paths.slice(0, seen).filter((path) => !text.has(path)), rest: paths.length - seen };
}

const notSearched = 'Files that .gitignore matches, unless path names them, and UTF-16 files are not searched.';

function binaryNote(paths: readonly string[]): string[] {
  const names = paths.slice(0, 3).map((path) => cutLine(shown('/', `/${path}`), 100));
  const more = paths.length > names.length ? ', ...' : '';
  return paths.length > 0 ? [`[It is found in ${count(paths.length, 'binary file')}: ${names.join(', ')}${more}]`] : [];
}

const tidy = (line: string): string =>
  cutLine(line.replace(/^\.\//, '').replace(/\r$/, '').replace('\ufeff', ''), most.lineLength);

/** The files that may match, sorted by path. */
interface Candidates {
  readonly paths: readonly string[];
  readonly stderr: string;
}

/** One command, in which ripgrep finds the files too. It gives nothing where ripgrep is missing, or cannot do that. */
async function inOnePass(
  call: Call,
  { path, type, inherited, wants }: Scope,
  search: readonly string[],
  glob = '',
): Promise<Candidates | undefined> {
  // It takes the rules of all directories above, also those outside the root, or else only rules for where it runs.
  if (type !== 'directory' || inherited.some(({ prefix }) => prefix !== '')) return undefined;
  // Unlike a glob, a type does not bring ignored files back.
  const endings = /^(?:\*\*\/)?(\*\.(?:\w+|\{\w+(?:,\w+)+\}))$/.exec(glob)?.[1];
  const args = [
    ...['--no-ignore-parent', '--encoding', 'none', '--binary', '-l', '-0'],
    ...inherited.map(() => '--ignore-file=.gitignore'),
    ...(endings ? [`--type-add=wanted:${endings}`, '--type=wanted'] : []),
    ...search,
    `./${path}`,
  ];
  const { exitCode, stdout, stderr } = await runOnPaths(call, 'exec "$@"', [], [...ripgrepTree, ...args]);
  if (stdout === '' && exitCode !== 1) return undefined;
  const paths = stdout
    .split('\0')
    .slice(0, -1)
    .map((name) => name.slice(2));
  return { paths: paths.filter(wants).sort(), stderr };
}

async function afterWalk(call: Call, scope: Scope, args: readonly string[]): Promise<Candidates> {
  const found = await findFiles(call, scope);
  // A link may lead out of the root, and a target inside it is searched anyway.
  const paths = found.entries.filter(({ type }) => type === 'f').map(({ path }) => path);
  if (paths.length === 0) return { paths, stderr: found.stderr };
  const listed = await runOnPaths(call, script, paths, ['names', ...args]);
  if (listed.exitCode === badPattern) {
    throw new SandboxError('InvalidInput', `Cannot search for that pattern: ${listed.stderr.trim()}`);
  }
  const matching = new Set(listed.stdout.split('\n'));
  return {
    // A name with a line break cannot be told from that list.
    paths: paths.filter((path) => matching.has(`./${path}`) || path.includes('\n')),
    stderr: found.stderr + listed.stderr,
  };
}

export async function grep(call: Call, input: GrepToolInput): Promise<string> {
  const { ripgrep, posix } = patternsFor(input.pattern, input.literal ?? false);
  const options = input.ignore_case ? ['-i'] : [];
  const args = [ripgrep, posix, ...options];
  const scope = await scopeOf(call, input.path, input.glob);
  const { paths, stderr } =
    (await inOnePass(call, scope, [...options, '-e', ripgrep], input.glob)) ?? (await afterWalk(call, scope, args));
  const { files, binary, rest } = await textFiles(call, paths);
  const context = input.context ? ['-C', `${input.context}`] : [];
  const printed =
    files.length > 0 ? (await runOnPaths(call, script, files, ['matches', ...args, ...context])).stdout : '';
  const all = printed.split('\n').slice(0, -1);
  const lines = fitting(all.slice(0, most.lines).map(tidy));
  if (lines.length < all.length || rest > 0) {
    lines.push(`[There is more: up to ${count(files.length + rest, 'file')} can match. Narrow pattern, path or glob.]`);
  }
  if (lines.length + binary.length === 0) lines.push(nothingFound(`No matches. ${notSearched}`, input.glob));
  return [...lines, ...binaryNote(binary), ...complaints(stderr)].join('\n');
}

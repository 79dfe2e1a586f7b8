import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { GrepToolInput } from '../../support/generated/types.ts';
import type { Call } from '../call.ts';
import { hasWideMark, notText } from '../files/kind.ts';
import { count, cutLine, fitting, room } from '../output.ts';
import { shown } from '../paths.ts';
import { candidates } from './candidates.ts';
import { complaints } from './helper.ts';
import { misreading, patternsFor } from './pattern.ts';
import { matchingLines, most } from './program.ts';
import { nothingFound, type Scope, scopeOf } from './scope.ts';

const headBytes = 1024;

type Kind = 'text' | 'binary' | 'wide' | 'unreadable';

/** Looks at the files until it has enough that are text. `rest` counts those that it did not look at. */
async function byKind(call: Call, paths: readonly string[]): Promise<Record<Kind, string[]> & { rest: number }> {
  const root = await call.realRoot();
  const kinds: Record<Kind, string[]> = { text: [], binary: [], wide: [], unreadable: [] };
  const kindOf = (path: string): Promise<Kind> =>
    call.sandbox.readFile({ path: `${root}/${path}`, length: headBytes, signal: call.signal }).match(
      (head) => (hasWideMark(head) ? 'wide' : notText(head) ? 'binary' : 'text'),
      () => 'unreadable',
    );
  let seen = 0;
  while (seen < paths.length && kinds.text.length < most.files) {
    const batch = paths.slice(seen, seen + Math.min(most.files - kinds.text.length, 100));
    const found = await Promise.all(batch.map(async (path) => [await kindOf(path), path] as const));
    for (const [kind, path] of found) kinds[kind].push(path);
    seen += batch.length;
  }
  return { ...kinds, rest: paths.length - seen };
}

/** A note that names the first few of some files, if there are any. */
function about(paths: readonly string[], what: string): string[] {
  const names = paths.slice(0, 3).map((path) => cutLine(shown('/', `/${path}`), 100));
  const more = paths.length > names.length ? ` and ${paths.length - names.length} more` : '';
  return paths.length > 0 ? [`[${what}: ${names.join(', ')}${more}]`] : [];
}

const onlyUtf8 = 'In a file that is not UTF-8, only ASCII characters can match.';

function noMatches({ type }: Scope, { pattern, literal = false, glob }: GrepToolInput): string {
  const inDirectory = type === 'directory';
  const sentences = [
    'No matches.',
    misreading(pattern, literal),
    inDirectory &&
      'A file that .gitignore matches is searched only if the root’s repository or a submodule tracks it, or path leads to it.',
    `${inDirectory ? 'Links, .git, compressed' : 'Compressed'} text and UTF-16 without a byte order mark are not searched.`,
    onlyUtf8,
    inDirectory && glob && 'list_files shows which files the glob matches.',
  ];
  return nothingFound(sentences.filter(Boolean).join(' '), glob);
}

const tidy = (line: string): string => cutLine(line.replace(/\r$/, '').replace('\ufeff', ''), most.lineLength);

export async function grep(call: Call, input: GrepToolInput): Promise<string> {
  const { pattern, literal = false, context = 0 } = input;
  const search = { ...patternsFor(pattern, literal), options: input.ignore_case ? ['-i'] : [] };
  const scope = await scopeOf(call, input.path, input.glob);
  if (scope.type !== 'file' && scope.type !== 'directory') {
    throw new SandboxError('InvalidInput', `${input.path} is neither a file nor a directory. Read it with bash.`);
  }
  const { matching, marked } = await candidates(call, scope, search, input.glob);
  const [kinds, others] = await Promise.all([byKind(call, matching.paths), byKind(call, marked)]);
  const wide = [...new Set([...kinds.wide, ...others.wide])].sort();
  const { unreadable, rest } = kinds;
  // A binary file that the model has named shows its lines.
  const [text, binary] = scope.type === 'file' ? [[...kinds.text, ...kinds.binary], []] : [kinds.text, kinds.binary];
  const all = await matchingLines(call, text, search, context);

  const beyondAscii = /\P{ASCII}/u.test(pattern);
  const nothing = all.length + binary.length + unreadable.length === 0;
  const notes = [
    ...(nothing ? [noMatches(scope, input)] : []),
    ...about(binary, 'It is found in binary files, which show their lines if path names them'),
    ...about(unreadable, 'It is found in files that cannot be read by their names'),
    ...about(wide, 'Not searched, since it is UTF-16 or UTF-32 text, which iconv converts'),
    ...(beyondAscii && !nothing ? [`[${onlyUtf8}]`] : []),
    ...(matching.onlyBytes && (beyondAscii || nothing)
      ? ['[This sandbox’s grep takes each byte for a character, so matches beyond ASCII can be missing.]']
      : []),
    ...complaints(matching.stderr),
  ];
  const space = { ...room, bytes: room.bytes - Buffer.byteLength(notes.join('\n')) };
  const lines = fitting(all.slice(0, most.lines).map(tidy), space);
  if (lines.length < all.length || rest > 0) {
    const files = count(text.length + rest, 'file');
    lines.push(`[There is more: up to ${files} can match. Narrow pattern, path or glob.]`);
  }
  return [...lines, ...notes].join('\n');
}

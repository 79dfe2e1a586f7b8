import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { parse as parseToml } from 'smol-toml';
import { dig } from '../init/recipe.ts';

const tests = [
  /(^|\/)(tests?|specs?|e2e|__tests__|__snapshots__|__mocks__|testdata)\//i,
  /(^|[/._-])(tests?|spec)\.[^/]+$/i,
  /(^|\/)test[_-][^/]+$/i,
  /[a-z0-9](Tests?|Spec|IT)\.\w+$/,
];

const runnerSettings =
  /^((vite|vitest|jest|playwright|cypress|karma|ava)\.(config|conf|setup|workspace)\..+|\.mocharc.*|\.rspec|\.npmrc|conftest\.py|pytest\.ini|tox\.ini|setup\.cfg|noxfile\.py|phpunit\.xml.*|pom\.xml|build\.gradle.*|(GNU)?makefile|justfile|Rakefile)$/i;

/** Files that change for many reasons, with the parts that bear on a check. */
const manifests = new Map<string, { parse(text: string): unknown; parts: readonly string[] }>([
  ['package.json', { parse: JSON.parse, parts: ['scripts', 'jest', 'mocha', 'ava'] }],
  ['pyproject.toml', { parse: parseToml, parts: ['tool.pytest', 'tool.tox', 'tool.coverage'] }],
  ['Cargo.toml', { parse: parseToml, parts: ['test', 'lib.test', 'package.autotests'] }],
]);

export interface Change {
  readonly paths: readonly string[];
  /** A file's text at the start, or now. */
  read(path: string, when: 'before' | 'after'): Promise<string | undefined>;
}

async function partsOf(change: Change, path: string, when: 'before' | 'after'): Promise<unknown[] | undefined> {
  const manifest = manifests.get(posix.basename(path));
  const text = await change.read(path, when);
  try {
    const content = text === undefined ? undefined : manifest?.parse(text.replace(/^\uFEFF/, ''));
    return manifest?.parts.map((part) => dig(content, ...part.split('.')));
  } catch {
    return [text];
  }
}

/** The check, and the scripts of package.json that it leads to by their names. */
async function wordsOf(change: Change, check: string, subfolder: string): Promise<Set<string>> {
  const split = (command: string): string[] => command.split(/[\s"'=;&|<>()]+/).filter(Boolean);
  const words = new Set(split(check));
  const [scripts] = (await partsOf(change, posix.join(subfolder, 'package.json'), 'before')) ?? [];
  for (const word of words) {
    const script = dig(scripts, word);
    if (typeof script === 'string') for (const more of split(script)) words.add(more);
  }
  return words;
}

/** The changed files that are tests by their names, that set a test runner up, or that the check names. */
export async function editedTests(change: Change, check: string, subfolder: string): Promise<string[]> {
  if (change.paths.length === 0) return [];
  const named = new Set([...(await wordsOf(change, check, subfolder))].map((word) => posix.join(subfolder, word)));
  const edited: string[] = [];
  for (const path of new Set(change.paths)) {
    const name = posix.basename(path);
    const partsDiffer = async (): Promise<boolean> =>
      !isDeepStrictEqual(await partsOf(change, path, 'before'), await partsOf(change, path, 'after'));
    const byName = named.has(path) || runnerSettings.test(name) || tests.some((pattern) => pattern.test(path));
    if (byName || (manifests.has(name) && (await partsDiffer()))) edited.push(path);
  }
  return edited;
}

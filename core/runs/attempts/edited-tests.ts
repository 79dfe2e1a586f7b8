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

const launcher =
  /(^|\/)(\.|source|exec|env|npx|uv|run|(ba|da|z)?sh|node|tsx|ts-node|bun|deno|python[\d.]*|ruby|perl|php)$/;

/** The files that the check runs, also through scripts of package.json. One that it only reads is what is under test. */
async function programsOf(change: Change, check: string, subfolder: string): Promise<string[]> {
  const [scripts] = (await partsOf(change, posix.join(subfolder, 'package.json'), 'before')) ?? [];
  const lines = new Set([check]);
  const programs: string[] = [];
  for (const line of lines) {
    for (const command of line.split(/[;&|()\n]+/)) {
      const words = command.split(/[\s"']+/).filter((word) => word !== '' && !/^-|=/.test(word));
      const program = words.find((word) => !launcher.test(word));
      if (program) programs.push(posix.join(subfolder, program));
      for (const script of words.map((word) => dig(scripts, word))) if (typeof script === 'string') lines.add(script);
    }
  }
  return programs;
}

/** The changed files that are tests by their names, that set a test runner up, or that the check runs. */
export async function editedTests(change: Change, check: string, subfolder: string): Promise<string[]> {
  if (change.paths.length === 0) return [];
  const named = new Set(await programsOf(change, check, subfolder));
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

import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import type { SetupCommand } from '../setup.ts';
import { git, gitFailure } from '../sources/git.ts';
import type { Supply } from '../sources/origin.ts';

export const digest = (value: unknown): string => createHash('sha256').update(JSON.stringify(value)).digest('hex');

/** Lock files, manifests, and the settings and version files of their tools. Each may be at any depth. */
const manifests = String.raw`
  package\.(json5?|yaml) package-lock\.json npm-shrinkwrap\.json \.npmrc \.nvmrc \.node-version binding\.gyp
  pnpm-(lock|workspace)\.yaml \.?pnpmfile\.[cm]?js patches/.+\.(patch|diff)
  yarn\.lock \.yarnrc(\.yml)? \.yarn/(patches|plugins|releases)/.+ bun\.lockb? bunfig\.toml deno\.(jsonc?|lock)
  pyproject\.toml setup\.(py|cfg) (uv|poetry|pdm|pixi)\.(lock|toml) pylock(\.[^/]+)?\.toml Pipfile(\.lock)?
  [^/]*(requirements|constraints)[^/]*\.(txt|in|lock) requirements/.+\.(txt|in) pip\.conf \.python-versions?
  environment\.ya?ml
  Cargo\.(toml|lock) \.cargo/config(\.toml)? rust-toolchain(\.toml)?
  go\.(mod|sum|work|work\.sum) \.go-version
  pom\.xml \.mvn/.+ [^/]+\.gradle(\.kts|\.lockfile)? gradle\.(properties|lockfile) gradle/.+\.(toml|properties|xml|lockfile|jar) \.java-version \.sdkmanrc
  Gemfile(\.lock)? gems\.(rb|locked) [^/]+\.gemspec \.bundle/config \.ruby-version composer\.(json|lock)
  \.tool-versions \.?mise(\.[^/]+)?\.(toml|lock) \.?mise/config\.toml \.gitmodules \.gitattributes
`;
const manifest = new RegExp(`(^|/)(${manifests.trim().split(/\s+/).join('|')})$`, 'i');

/** What a program reads without being told to. */
const readBy: ReadonlyMap<string, RegExp> = new Map([
  ['make', /(^|\/)(GNU)?makefile$|\.mk$/i],
  ['just', /(^|\/)\.?justfile$|\.just$/i],
  ['task', /(^|\/)taskfile(\.dist)?\.ya?ml$/i],
  ['rake', /(^|\/)rakefile$|\.rake$/i],
]);

/** Whatever in the commands may name a program or a file. One word too many costs only a preparation. */
export const wordsOf = (commands: readonly Pick<SetupCommand, 'command'>[]): string[] => [
  ...new Set(
    commands.flatMap(({ command }) => [
      ...command.split(/[\s;&|()<>="'`]+/),
      ...[...command.matchAll(/"([^"]+)"|'([^']+)'/g)].map(([, double, single]) => double ?? single ?? ''),
    ]),
  ),
];

/** Tells the files that decide what a set-up does. A command may change directory, so a name counts at any depth. */
export function inputTest(commands: readonly Pick<SetupCommand, 'command'>[]): (path: string) => boolean {
  const words = wordsOf(commands);
  const names = words.map((word) => `/${posix.normalize(word).replace(/^(\.\.\/|\$[^/]+\/)+/, '')}`);
  const patterns = [manifest, ...words.flatMap((word) => readBy.get(word) ?? [])];
  return (path) => patterns.some((pattern) => pattern.test(path)) || names.some((name) => `/${path}`.endsWith(name));
}

type Readable = Pick<Supply, 'commit' | 'readable' | 'included' | 'lfs' | 'isPinned'>;

async function inputsIn(source: Readable, isInput: (path: string) => boolean): Promise<unknown> {
  const { commit, readable, included = [] } = source;
  if (!readable) return commit;
  const listing = await git(readable, ['ls-tree', '-r', '-z', '--full-tree', commit]);
  if (listing.exitCode !== 0) throw gitFailure(readable, listing);
  // A submodule's commit stands for the manifests in it.
  const entries = listing.stdout
    .split('\0')
    .filter((entry) => entry.startsWith('160000') || isInput(entry.slice(entry.indexOf('\t') + 1)));
  // Set-up may copy from an included file, so its result must not serve a run that lacks the file.
  const local = included.toSorted();
  const contents: string[] = [];
  for (const path of local.filter((one) => !/(^|\/)node_modules\//.test(one) && isInput(one)))
    contents.push(await readFile(join(readable.path, path), 'base64').catch(() => ''));
  return [entries, local, contents];
}

/** Differs whenever the sources differ in a way that calls for another set-up. */
export async function inputsOf(sources: readonly Readable[], commands: readonly SetupCommand[]): Promise<string> {
  const isInput = inputTest(commands);
  // A pointer and its content are one blob to git, so an adoption would not swap them.
  // A result that was prepared on a branch holds history that a pinned session must not see.
  return digest(await Promise.all(sources.map(async (one) => [one.lfs, one.isPinned, await inputsIn(one, isInput)])));
}

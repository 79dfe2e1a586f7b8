import { messageOf } from '../../support/errors/convert.ts';
import type { Formatter, FormatterProject } from '../../support/generated/types.ts';

export interface Project extends FormatterProject {
  /** The text of a file in the root, or nothing if it is not there. */
  text(name: string): Promise<string | undefined>;
}

/** A built-in formatter or one of the user's. */
export interface Candidate extends Omit<Formatter, 'command' | 'when'> {
  command(file: string, project: Project): readonly string[] | Promise<readonly string[]>;
  readonly when?: ((project: Project) => boolean | PromiseLike<boolean>) | undefined;
  /** The names of its configuration files, where they are too many to list. */
  readonly configNames?: RegExp;
}

const endings = (list: string): string[] => list.split(' ').map((ending) => `.${ending}`);
const code = endings('js jsx mjs cjs ts tsx mts cts json jsonc css graphql gql');
const web = [...code, ...endings('json5 scss less html vue md mdx yaml yml')];

const has = ({ files }: Project, name: RegExp): boolean => files.some((file) => name.test(file));

async function inManifest(project: Project, ...keys: string[]): Promise<boolean> {
  const text = (await project.text('package.json')) ?? '{}';
  try {
    return keys.reduce<unknown>((value, key) => Reflect.get(Object(value), key), JSON.parse(text)) !== undefined;
  } catch (cause) {
    throw new Error(`package.json is not valid JSON: ${messageOf(cause)}`, { cause });
  }
}

/** On standard input, rustfmt would take every file for the 2015 edition. */
async function rustEdition(project: Project): Promise<string[]> {
  const edition = /^\s*(?:package\.)?edition\s*=\s*["'](\d{4})["']/m.exec((await project.text('Cargo.toml')) ?? '');
  return edition ? [`--edition=${edition[1]}`] : [];
}

// Standard input keeps a name from being read as a glob, and rustfmt from following `mod` into other files.
export const builtins: readonly Candidate[] = [
  {
    name: 'prettier',
    extensions: web,
    stdin: true,
    command: (file) => ['prettier', `--stdin-filepath=${file}`],
    when: (project) => has(project, /^(\.prettierrc(\.|$)|prettier\.config\.)/) || inManifest(project, 'prettier'),
    configNames: /^(\.prettier|prettier\.config\.|package\.(json|yaml)$|\.editorconfig$)/,
  },
  {
    name: 'biome',
    extensions: code,
    // In place, since what Biome prints has passed through its console, which replaces some characters.
    command: (file) => ['biome', 'format', '--write', '--no-errors-on-unmatched', '--colors=off', file],
    when: (project) => has(project, /^\.?biome\.jsonc?$/),
    configNames: /^(\.?biome\.jsonc?|package\.json|\.editorconfig)$/,
  },
  {
    name: 'oxfmt',
    extensions: web,
    stdin: true,
    command: (file) => ['oxfmt', `--stdin-filepath=${file}`],
    when: (project) => has(project, /^(\.oxfmtrc|oxfmt\.config\.)/) || inManifest(project, 'devDependencies', 'oxfmt'),
    configNames: /^(\.oxfmtrc|oxfmt\.config\.|package\.json$|\.editorconfig$)/,
  },
  {
    name: 'ruff',
    extensions: endings('py pyi'),
    stdin: true,
    command: (file) => ['ruff', 'format', '--no-cache', '--force-exclude', `--stdin-filename=${file}`],
    when: async (project) =>
      has(project, /^\.?ruff\.toml$/) ||
      /^\s*\[+\s*tool\s*\.\s*ruff\s*[.\]]/m.test((await project.text('pyproject.toml')) ?? ''),
    configNames: /^(\.?ruff|pyproject)\.toml$/,
  },
  {
    name: 'gofmt',
    extensions: ['.go'],
    stdin: true,
    command: () => ['gofmt'],
    when: (project) => project.files.includes('go.mod'),
    configNames: /^go\.mod$/,
  },
  {
    name: 'rustfmt',
    extensions: ['.rs'],
    stdin: true,
    command: async (_, project) => ['rustfmt', ...(await rustEdition(project))],
    when: (project) => project.files.includes('Cargo.toml'),
    configNames: /^(Cargo\.toml|\.?rustfmt\.toml|rust-toolchain(\.toml)?)$/,
  },
];

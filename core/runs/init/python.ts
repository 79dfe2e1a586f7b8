import { parse } from 'smol-toml';
import { commandLine } from '../../machine/shell/quote.ts';
import { dig, type Ecosystem, isInstalled, type Recipe } from './recipe.ts';
import type { Folder } from './tree.ts';

const forTests = ['test', 'tests', 'testing'];
const requirementsFile = /^((dev|tests?)[-_])?requirements([-_](dev|tests?))?\.txt$/;

/** The names in a table that hold what tests need, or else what developers do. */
function namesForTests(table: unknown): string[] {
  const among = (names: string[]): string[] => names.filter((name) => dig(table, name) !== undefined);
  return among(forTests).length > 0 ? among(forTests) : among(['dev']);
}

/** Spelt out, since pip reads dependency groups itself only from 25.1. */
function requirementsOf(groups: unknown, name: string, seen: readonly string[] = []): string[] {
  const group = dig(groups, name);
  if (!Array.isArray(group) || seen.includes(name)) return [];
  return group.flatMap((item: unknown) =>
    typeof item === 'string' ? item : requirementsOf(groups, String(dig(item, 'include-group')), [...seen, name]),
  );
}

function withPip(folder: Folder, manifest: unknown): Recipe | undefined {
  const files = folder.names.filter((name) => requirementsFile.test(name));
  const isPackage = folder.has('setup.py') ?? dig(manifest, 'project') ?? dig(manifest, 'build-system');
  const extras = namesForTests(dig(manifest, 'project', 'optional-dependencies'));
  const groups = dig(manifest, 'dependency-groups');
  const wanted = [
    ...files.flatMap((name) => ['-r', name]),
    ...(isPackage ? ['-e', extras.length > 0 ? `.[${extras.join(',')}]` : '.'] : []),
    ...namesForTests(groups)
      .flatMap((name) => requirementsOf(groups, name))
      .filter((requirement) => !requirement.startsWith('-')),
  ];
  const from = folder.has(...files, 'pyproject.toml', 'setup.py');
  if (from === undefined || wanted.length === 0) return undefined;
  const commands = ['python3 -m venv .venv', commandLine(['.venv/bin/pip', 'install', ...wanted])];
  return { from, needs: 'python3', commands };
}

function installing(folder: Folder, manifest: unknown): Recipe | undefined {
  const groups = namesForTests(dig(manifest, 'dependency-groups')).filter((name) => name !== 'dev');
  const extras = namesForTests(dig(manifest, 'project', 'optional-dependencies'));
  const uv = [
    'uv sync --locked',
    ...groups.map((name) => `--group ${name}`),
    ...extras.map((name) => `--extra ${name}`),
  ];
  const locked = [
    { from: 'uv.lock', needs: 'uv', commands: [uv.join(' ')] },
    { from: 'poetry.lock', needs: 'poetry', commands: ['POETRY_VIRTUALENVS_IN_PROJECT=true poetry install'] },
  ].find(({ from }) => folder.has(from));
  if (locked && isInstalled(locked.needs)) return locked;
  const pip = withPip(folder, manifest);
  if (!locked || !pip) return pip ?? locked;
  return { ...pip, note: `This machine has no ${locked.needs}, so pip installs without ${locked.from}.` };
}

async function usesPytest(folder: Folder): Promise<boolean> {
  const lists = folder.names.filter((name) => requirementsFile.test(name) || name === 'pyproject.toml');
  const mentions = await Promise.all(lists.map((name) => folder.read(name, (text) => /\bpytest\b/.test(text))));
  return mentions.includes(true);
}

export const python: Ecosystem = async (folder) => {
  const recipe = installing(folder, folder.has('pyproject.toml') && (await folder.read('pyproject.toml', parse)));
  return recipe && (await usesPytest(folder)) ? { ...recipe, check: '.venv/bin/python -m pytest' } : recipe;
};

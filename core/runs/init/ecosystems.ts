import { python } from './python.ts';
import { dig, type Ecosystem } from './recipe.ts';

const nodeLocks = [
  { needs: 'pnpm', files: ['pnpm-lock.yaml'], command: 'pnpm install --frozen-lockfile' },
  { needs: 'yarn', files: ['yarn.lock'], command: 'yarn install --frozen-lockfile' },
  { needs: 'bun', files: ['bun.lock', 'bun.lockb'], command: 'bun install --frozen-lockfile' },
  { needs: 'npm', files: ['npm-shrinkwrap.json', 'package-lock.json'], command: 'npm ci' },
];

const node: Ecosystem = async (folder) => {
  if (!folder.has('package.json')) return undefined;
  const manifest: unknown = await folder.read('package.json', JSON.parse);
  const [declared] = String(dig(manifest, 'packageManager')).split('@');
  const test = dig(manifest, 'scripts', 'test');
  // `npm init` writes a script that only fails, and `bun test` is Bun's own runner.
  const hasTests = typeof test === 'string' && test.trim() !== '' && !test.includes('no test specified');
  const checkBy = (manager: string): string | undefined =>
    hasTests ? `${manager} ${manager === 'bun' ? 'run ' : ''}test` : undefined;
  const chosen = nodeLocks.filter(({ needs }) => needs === declared);
  for (const { needs, files, command } of [...chosen, ...nodeLocks]) {
    const from = folder.has(...files);
    if (from === undefined) continue;
    const isBerry = needs === 'yarn' && (await folder.read(from, (text) => /^__metadata:/m.test(text)));
    return { from, needs, commands: [isBerry ? 'yarn install --immutable' : command], check: checkBy(needs) };
  }
  const needs = chosen[0]?.needs ?? (folder.has('pnpm-workspace.yaml') ? 'pnpm' : 'npm');
  return { from: 'package.json', needs, commands: [`${needs} install`], check: checkBy(needs) };
};

const rust: Ecosystem = (folder) => {
  const from = folder.has('Cargo.toml') && folder.has('Cargo.lock', 'Cargo.toml');
  if (!from) return undefined;
  return {
    from,
    needs: 'cargo',
    commands: [from === 'Cargo.lock' ? 'cargo fetch --locked' : 'cargo fetch'],
    check: 'cargo test',
  };
};

const go: Ecosystem = (folder) => {
  const from = folder.has('go.work', 'go.mod');
  return from
    ? { from, needs: 'go', commands: ['go mod download'], check: from === 'go.mod' ? 'go test ./...' : undefined }
    : undefined;
};

const maven: Ecosystem = (folder) => {
  if (!folder.has('pom.xml')) return undefined;
  const [needs, program] = folder.has('mvnw') ? ['java', './mvnw'] : ['mvn', 'mvn'];
  const note = 'Maven downloads what the tests need only as it runs them.';
  return {
    from: 'pom.xml',
    needs,
    commands: [`${program} --batch-mode test -Dmaven.test.failure.ignore`],
    check: `${program} --batch-mode --offline test`,
    note,
  };
};

export const ecosystems: readonly Ecosystem[] = [node, python, rust, go, maven];

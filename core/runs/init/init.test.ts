import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { readProjectFile } from '../plan/project-file.ts';
import { review } from '../plan/trust.ts';
import { initProject } from './init.ts';

const scratch = mkdtempSync(join(tmpdir(), 'sandbay-init-'));
afterAll(() => rmSync(scratch, { recursive: true }));
// A machine that has git and uv, and no poetry.
symlinkSync(execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim(), join(scratch, 'git'));
writeFileSync(join(scratch, 'uv'), '', { mode: 0o755 });
vi.stubEnv('PATH', scratch);
vi.stubEnv('XDG_STATE_HOME', join(scratch, 'state'));

function project(files) {
  const top = mkdtempSync(join(scratch, 'project-'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(top, name)), { recursive: true });
    writeFileSync(join(top, name), content);
  }
  for (const args of [
    ['init', '-q'],
    ['add', '.'],
  ])
    execFileSync('git', args, { cwd: top });
  return { top, subfolder: '', hasWorkTree: true };
}

const manifest = { 'package.json': '\uFEFF{}\r\n' };
const venv = 'python3 -m venv .venv';
const pyproject = `[project]\r\nname = "a"\r\n[project.optional-dependencies]\r\ntest = ["b"]\r\ndocs = ["c"]\r
[dependency-groups]\r\ntests = ["pytest>=8", {include-group = "more"}]\r\nmore = ["d"]\r\n`;

test.each([
  [{ ...manifest, 'package-lock.json': '' }, ['npm ci']],
  [{ ...manifest, 'pnpm-lock.yaml': '', 'packages/a/package.json': '{}' }, ['pnpm install --frozen-lockfile']],
  [{ ...manifest, 'yarn.lock': '# yarn lockfile v1' }, ['yarn install --frozen-lockfile']],
  [{ ...manifest, 'yarn.lock': '#\r\n__metadata:\r\n' }, ['yarn install --immutable']],
  [{ 'package.json': '{"packageManager": "npm@11"}', 'yarn.lock': '', 'package-lock.json': '' }, ['npm ci']],
  [{ ...manifest, 'package-lock.json': '', '.gitignore': 'package-lock.json' }, ['npm install']],
  [{ 'pyproject.toml': pyproject, 'uv.lock': '' }, ['uv sync --locked --group tests --extra test']],
  [{ 'pyproject.toml': pyproject, 'poetry.lock': '' }, [venv, ".venv/bin/pip install -e '.[test]' 'pytest>=8' d"]],
  [
    { 'requirements.txt': '', 'requirements-dev.txt': '' },
    [venv, '.venv/bin/pip install -r requirements-dev.txt -r requirements.txt'],
  ],
  [{ 'Cargo.toml': '', 'Cargo.lock': '', 'go.mod': '' }, ['cargo fetch --locked', 'go mod download']],
  [{ 'pom.xml': '' }, ['mvn --batch-mode test -Dmaven.test.failure.ignore']],
  [{ 'my $(api)/Cargo.toml': '', 'examples/a/go.mod': '' }, ["cd './my $(api)' && cargo fetch"]],
  [{ 'pyproject.toml': '[tool.ruff]' }, []],
])('%j is set up with %j, and trusted', async (files, setup) => {
  const made = project(files);
  await initProject(made, false);
  const file = await readProjectFile(made);
  expect(file.entries.filter(({ key }) => key === 'setup').map(({ text }) => text)).toEqual(setup);
  expect((await review(file)).standing).toBe('trusted');
});

test.each([
  [{ 'package.json': '{"scripts": {"test": "vitest run"}}', 'pnpm-lock.yaml': '' }, 'pnpm test'],
  [{ 'package.json': '{"scripts": {"test": "echo Error: no test specified && exit 1"}}' }, undefined],
  [{ 'requirements.txt': 'pytest', 'api/go.mod': '' }, '.venv/bin/python -m pytest && (cd ./api && go test ./...)'],
])('%j is checked with %j', async (files, check) => {
  const made = project(files);
  await initProject(made, false);
  expect((await readProjectFile(made)).entries.find(({ key }) => key === 'check')?.text).toBe(check);
});

const devContainer = '.devcontainer/devcontainer.json';
const names = (image) => JSON.stringify({ image });
const imageIn = async (made) => (await readProjectFile(made)).entries.find(({ key }) => key === 'image')?.text;

test.each([
  [{ [devContainer]: '\uFEFF// Ours.\r\n{\r\n  /* "image": "old" */ "image": " node:24 ",\r\n}\r\n' }],
  [{ '.devcontainer.json': names('node:24'), '.devcontainer/other/devcontainer.json': names('other') }],
  [{ [devContainer]: names('node:24'), '.devcontainer.json': names('other') }],
  [{ '.devcontainer/web/devcontainer.json': names('node:24'), '.devcontainer/README.md': '' }],
  [{ [devContainer]: names('node:24'), '.gitignore': '.devcontainer' }],
])('%j gives the image', async (files) => {
  const made = project({ ...files, 'go.mod': '' });
  const notes = [expect.stringContaining('needs Docker or Podman')];
  expect(await initProject(made, false)).toMatchObject({ image: 'node:24', missing: [], notes });
  expect(await imageIn(made)).toBe('node:24');
});

test.each([
  [{ [devContainer]: '{"build": {"dockerfile": "Dockerfile"}}' }, 'builds one from a Dockerfile'],
  [{ [devContainer]: '{"dockerFile": "Dockerfile"}' }, 'builds one from a Dockerfile'],
  [{ [devContainer]: '{"dockerComposeFile": ["compose.yml"], "service": "app"}' }, 'uses Compose'],
  [{ [devContainer]: names(`node:$\{localEnv:NODE}`) }, 'depends on a variable'],
  [{ [devContainer]: names('--privileged') }, 'must name an image'],
  [{ [devContainer]: names('tarball:/etc/backup.tar') }, 'must name an image'],
  [{ [devContainer]: '{\r\n"image": "a"\r\n"name": "b"}' }, 'not valid JSON on line 3'],
  [{ [devContainer]: '{}' }, 'names none'],
  [{ '.devcontainer/a/devcontainer.json': names('a'), '.devcontainer/b/devcontainer.json': names('b') }, 'from: a, b.'],
])('%j gives no image, since it %s', async (files, reason) => {
  const made = project(files);
  expect((await initProject(made, false)).notes).toEqual([expect.stringContaining(reason)]);
  expect(await imageIn(made)).toBeUndefined();
});

test('it says that the features of a dev container are left out', async () => {
  const made = project({
    [devContainer]: '{"image": "debian", "features": {"ghcr.io/devcontainers/features/go": {}}}',
  });
  expect((await initProject(made, false)).notes[0]).toContain('are not installed');
});

test('it names what is missing or damaged, and replaces a file only when told to', async () => {
  await expect(initProject(project({ 'package.json': '{' }), false)).rejects.toThrow(/Cannot read .*package.json/);
  const made = project({ 'go.mod': '', 'sandbay.json': 'mine' });
  await expect(initProject(made, false)).rejects.toThrow('--force');
  expect(readFileSync(join(made.top, 'sandbay.json'), 'utf8')).toBe('mine');
  expect(await initProject(made, true)).toMatchObject({ found: ['go.mod'], missing: ['go'] });
});

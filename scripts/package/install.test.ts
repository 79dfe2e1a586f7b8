import { cpSync, existsSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { sh } from '../../core/workspace/fixtures/repository.ts';
import { onlyIfThorough } from '../fixtures/thorough.ts';
import { checkout, install } from './fixtures/scratch-project.ts';

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'sandbay-package-')));
const users = [
  { name: 'core', framework: [] },
  { name: 'ai-sdk', framework: ['@ai-sdk/harness', 'ai'] },
  { name: 'tanstack', framework: ['@tanstack/ai-sandbox'] },
  { name: 'effect', framework: ['effect'] },
];
const optional = [...users.flatMap(({ framework }) => framework), 'vitest', 'typebox'];
const tool = execa({ cwd: checkout, preferLocal: true, reject: false, all: true });
let tarball;
let packed;

beforeAll(async () => {
  // npm 10 runs `prepare` in spite of --ignore-scripts, which would rebuild dist/ under the other tests.
  const cwd = join(scratch, 'package');
  const { scripts, ...manifest } = JSON.parse(readFileSync(join(checkout, 'package.json'), 'utf8'));
  for (const path of [...manifest.files, 'README.md', 'LICENSE'])
    cpSync(join(checkout, path), join(cwd, path), { recursive: true });
  writeFileSync(join(cwd, 'package.json'), JSON.stringify(manifest));
  [packed] = JSON.parse((await execa({ cwd })`npm pack --json --pack-destination ${scratch}`).stdout);
  tarball = join(scratch, packed.filename);
});

afterAll(() => rmSync(scratch, { recursive: true, force: true }));

test('the tarball holds the build and its licences, in under 1.6 MB', () => {
  const others = packed.files.map(({ path }) => path).filter((path) => !/^dist\/[^/]+\.(js|d\.ts)$/.test(path));
  expect(others.sort()).toEqual([
    'LICENSE',
    'README.md',
    'dist/bundled-licences.txt',
    'dist/schema.json',
    'package.json',
  ]);
  expect(packed.size).toBeLessThan(1_600_000);

  const licences = readFileSync(join(checkout, 'dist/bundled-licences.txt'), 'utf8');
  const bundled = Object.fromEntries([...licences.matchAll(/^=== (\S+) \((.*)\)$/gm)].map((match) => match.slice(1)));
  // One that is bundled directly, one inside that, one inside the gateway, and one inside the host.
  expect(Object.keys(bundled)).toEqual(
    expect.arrayContaining(['@modelcontextprotocol/server', 'ajv', 'socks', '@xterm/headless']),
  );
  for (const [name, licence] of Object.entries(bundled))
    expect(['MIT', 'ISC', 'BSD-3-Clause', 'Apache-2.0'], name).toContain(licence);
});

test('publint finds nothing', async () => {
  const { all, exitCode } = await tool`publint --strict ${tarball}`;
  expect(exitCode, all).toBe(0);
});

test('the types of every entry resolve for ES modules and bundlers', { tags: 'thorough' }, async () => {
  const { all, exitCode } = await tool`attw --profile esm-only --no-definitely-typed ${tarball}`;
  expect(exitCode, all).toBe(0);
});

test.for(users)(
  '$name installs, type-checks and runs on its own',
  { timeout: 180_000 },
  async ({ name, framework }, { skip }) => {
    if (framework.length > 0) skip(...onlyIfThorough);
    const directory = join(scratch, name);
    await install({ directory, tarball, framework, program: `${name}.ts` });
    expect(optional.filter((one) => existsSync(join(directory, 'node_modules', one)))).toEqual(framework);

    const run = execa({ cwd: directory, reject: false, all: true, env: { NODE_PATH: '', NODE_OPTIONS: '' } });
    const checked = await run`${join(checkout, 'node_modules/.bin/tsc')} --pretty false`;
    // Every declaration is checked, but a framework's faults in its own are not ours.
    const errors = checked.all.split('\n').filter((line) => /error TS\d+/.test(line));
    expect(errors.filter((line) => !/^node_modules\/(?!sandbay\/)/.test(line))).toEqual([]);
    if (framework.length === 0) expect(checked.exitCode, checked.all).toBe(0);

    const { all, exitCode } = await run`${process.execPath} main.js`;
    expect({ all, exitCode }).toEqual({ all: 'hello', exitCode: 0 });
  },
);

test('the installed command gives a patch', async () => {
  const directory = join(scratch, 'core');
  if (!existsSync(directory)) await install({ directory, tarball, framework: [], program: 'core.ts' });
  sh(directory, 'git init -q repository; cd repository; git commit -q --allow-empty -m Start');
  const place = ['--on', process.platform === 'linux' ? 'native' : 'local', '--directory', 'sandboxes'];
  const run = execa({ cwd: directory, env: { NODE_PATH: '', NODE_OPTIONS: '' } });
  const { stdout } = await run`node_modules/.bin/sandbay run --repo repository ${place} -- sh -c ${'echo hello >new'}`;
  expect(stdout).toMatch(/^diff --git a\/new b\/new\n.*\n\+hello$/s);
});

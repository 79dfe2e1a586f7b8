import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { transformSync } from 'esbuild';
import { execa } from 'execa';
import { afterAll, describe, expect, test } from 'vitest';
import { quote } from '../core/machine/shell/quote.ts';
import { thisMachine } from '../core/runs/this-machine.ts';
import { unwrap } from '../core/support/errors/result.ts';
import { quickStart } from '../scripts/fixtures/quick-start.ts';

const project = join(import.meta.dirname, '..');
// Inside the project, so that `sandbay` resolves to the built package and the frameworks are found.
const sources = join(project, '.cache', `examples-${process.pid}`);
const scratch = mkdtempSync(join(tmpdir(), 'sandbay-examples-'));
const pages = [
  'README.md',
  ...readdirSync(import.meta.dirname).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];

const examples = pages.flatMap((page) => {
  const text = readFileSync(join(project, page), 'utf8');
  return [...text.matchAll(/^```(ts|sh)( no-run)?\n(.*?)^```$/gms)].map(({ 1: language, 2: noRun, 3: code, index }) => {
    const name = `${page}:${text.slice(0, index).split('\n').length}`;
    const runs = !noRun && (language === 'ts' || code.startsWith('sandbay'));
    return { name, language, code, runs, file: join(sources, `${name.replaceAll(/\W/g, '-')}.${language}`) };
  });
});

mkdirSync(sources, { recursive: true });
for (const { file, code } of examples) writeFileSync(file, code);
const cli = join(project, JSON.parse(readFileSync(join(project, 'package.json'), 'utf8')).bin.sandbay);
const launch = `#!/bin/sh\nexec node ${quote(...quickStart, cli)} "$@"\n`;
writeFileSync(join(sources, 'sandbay'), launch, { mode: 0o755 });

afterAll(() => {
  for (const directory of [sources, scratch]) rmSync(directory, { recursive: true, force: true });
});

/** Node starts much sooner on JavaScript. */
function compiled(file, code) {
  const target = `node${process.versions.node}`;
  writeFileSync(`${file}.mjs`, transformSync(code, { loader: 'ts', target }).code);
  return `${file}.mjs`;
}

async function userMachine() {
  const { NODE_COMPILE_CACHE = join(scratch, 'compiled') } = process.env;
  const home = mkdtempSync(join(scratch, 'home-'));
  const cwd = join(home, 'project');
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'README.md'), '# Project\n');
  writeFileSync(join(home, '.gitconfig'), '[user]\nname = Example\nemail = example@example.invalid\n');
  // A framework's folder in the shared /tmp may be another user's.
  const TMPDIR = mkdtempSync(join(scratch, 'tmp-'));
  const env = { PATH: `${sources}:${process.env.PATH}`, HOME: home, TMPDIR, NODE_COMPILE_CACHE };
  const run = execa({ cwd, env, extendEnv: false, stdin: 'ignore' });
  await run`sh -c ${'git init -q -b main && git add . && git commit -qm Start'}`;
  return { run, home };
}

async function removeSandboxes(home) {
  const provider = thisMachine(join(home, '.local/state/sandbay/sandboxes'));
  for (const { id } of await unwrap(provider.list())) await unwrap(provider.destroy({ id }));
}

describe('the examples in the docs', () => {
  test('type-check against the built package', async () => {
    const config = { extends: '../../scripts/tsconfig.built.json', include: ['*.ts'], exclude: [] };
    writeFileSync(join(sources, 'tsconfig.json'), JSON.stringify(config));
    const { stdout, exitCode } = await execa({ preferLocal: true, cwd: project, reject: false })`tsc -p ${sources}`;
    expect({ stdout, exitCode }).toEqual({ stdout: '', exitCode: 0 });
  });

  test.for(examples.filter(({ runs }) => runs))('$name runs', async ({ language, file, code }) => {
    const { run, home } = await userMachine();
    const argv = language === 'ts' ? ['node', ...quickStart, compiled(file, code)] : ['sh', '-e', file];
    const { exitCode, all } = await run({ reject: false, all: true })`${argv}`;
    await removeSandboxes(home);
    expect(exitCode, all).toBe(0);
  });
});

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { bench } from '../fixtures/repository.ts';
import { hiding } from '../setup-output.ts';
import { inputTest } from './inputs.ts';
import { toolchainOf } from './toolchain.ts';

const scratch = bench();

test('manifests at any depth and the files that commands name are inputs, and sources are not', () => {
  const isInput = inputTest([{ command: 'cd web && sh ./tools/setup.sh --file="my deps.txt"; make deps # db/schema' }]);
  const inputs = `package.json a/b/pnpm-lock.yaml patches/x@1.patch .yarnrc.yml uv.lock dev-requirements.txt
    requirements/base.txt crates/a/Cargo.toml .cargo/config.toml go.sum m/pom.xml app/build.gradle.kts Gemfile.lock
    gradle/libs.versions.toml .nvmrc web/tools/setup.sh Makefile rules.mk db/schema`.split(/\s+/);
  expect([...inputs, 'my deps.txt'].filter((path) => !isInput(path))).toEqual([]);
  const sources =
    'src/index.ts web/app.js my-package.json tsconfig.json README.md setup.sh justfile src/gradle/Plugin.kt';
  expect(sources.split(' ').filter(isInput)).toEqual([]);
});

test('the toolchain changes with a program or with the version behind a stand-in, and not with the rest of PATH', () => {
  onTestFinished(() => vi.unstubAllEnvs());
  const top = scratch.directory();
  const after = (file, content, more = '') => {
    mkdirSync(join(top, file, '..'), { recursive: true });
    writeFileSync(join(top, file), content);
    vi.stubEnv('PATH', `${more}:${top}/bin:${top}/shims`);
    return JSON.stringify(toolchainOf(['own']));
  };
  const steps = [
    ['bin/node', '22'],
    ['bin/node', '24.1'],
    ['bin/own', '1'],
    ['shims/python', ''],
    ['version', '3.12'],
  ];
  const seen = steps.map(([file, content]) => after(file, content));
  expect(new Set(seen).size).toBe(steps.length);
  expect(after('bin/unrelated', '', '/nowhere')).toBe(seen.at(-1));
});

test('a value is hidden in streamed output, however the chunks fall', async () => {
  const variables = Object.entries({ TOKEN: 'hunter2', KEY: 'first-line\nsecond-line' });
  const shown = async (chunks) => (await Array.fromAsync(hiding(chunks, variables))).join('');
  expect(await shown([...'a hunter2\nfirst-line\nsecond-line\rhunter2'])).toBe('a [TOKEN]\n[KEY]\n[KEY]\r[TOKEN]');
  const long = '.'.repeat(70_000);
  expect(await shown([`${long}hun`, 'ter2'])).toBe(`${long}[TOKEN]`);
});

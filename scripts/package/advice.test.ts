// verify.ts follows the page, but needs the registry. These keep the page in step with what the tests use.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { frameworkAdvice } from './advice.ts';

const read = (path) => readFileSync(join(import.meta.dirname, '../..', path), 'utf8');
const { text, compilerOptions } = frameworkAdvice();

test('the install page names the tested version of each framework', () => {
  const { packages } = JSON.parse(read('package-lock.json'));
  const frameworks = Object.keys(packages[''].peerDependencies).filter((name) => name !== 'vitest');
  for (const name of frameworks) expect(text).toContain(`\`${name}\` ${packages[`node_modules/${name}`].version}`);
});

test('the examples are type-checked with the install page’s settings, and run with no overrides', () => {
  const ours = parse(read('scripts/tsconfig.built.json').replaceAll('"../node_modules/', '"./node_modules/'));
  expect(ours.compilerOptions).toEqual(compilerOptions);
  expect(JSON.parse(read('package.json'))).not.toHaveProperty('overrides');
});

import { existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { checkout, install } from './fixtures/scratch-project.ts';

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'sandbay-package-')));
const users = [
  { name: 'core', framework: [] },
  { name: 'ai-sdk', framework: ['@ai-sdk/harness'] },
  { name: 'tanstack', framework: ['@tanstack/ai-sandbox'] },
  { name: 'effect', framework: ['effect'] },
];
const optional = [...users.flatMap(({ framework }) => framework), 'vitest', 'typebox'];
let tarball;

beforeAll(async () => {
  const { stdout } = await execa({ cwd: checkout })`npm pack --json --ignore-scripts --pack-destination ${scratch}`;
  tarball = join(scratch, JSON.parse(stdout)[0].filename);
});

afterAll(() => rmSync(scratch, { recursive: true, force: true }));

test.for(users)(
  '$name installs, type-checks and runs on its own',
  { timeout: 180_000 },
  async ({ name, framework }) => {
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

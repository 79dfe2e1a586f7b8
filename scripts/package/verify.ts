// Installs the last commit from its git URL, beside the latest frameworks and with no overrides, and uses it.
// It needs the registry and takes minutes, so CI runs install.test.ts instead.
import assert from 'node:assert/strict';
import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { transform } from 'esbuild';
import { execa } from 'execa';

const checkout = join(import.meta.dirname, '../..');
const frameworks = ['@ai-sdk/harness', 'ai', '@tanstack/ai-sandbox', 'effect', '@types/node@22'];
const pages = ['README.md', 'docs/ai-sdk.md', 'docs/tanstack.md', 'docs/effect.md'];
const programs = ['core', 'ai-sdk', 'tanstack', 'effect'];

const scratch = await mkdtemp(join(tmpdir(), 'sandbay-verify-'));
const cwd = join(scratch, 'project');
// This Node and its npm, and none of the checkout's build tools.
const inherited = (process.env.PATH ?? '').split(delimiter).filter((path) => !path.includes('node_modules'));
const PATH = [dirname(process.execPath), ...inherited].join(delimiter);
const run = execa({ cwd, env: { PATH, XDG_STATE_HOME: scratch, XDG_CACHE_HOME: scratch }, stdin: 'ignore' });

async function step(name: string, work: () => Promise<unknown>): Promise<void> {
  await work();
  console.log(`ok  ${name}`);
}

async function runProgram(file: string, source: string): Promise<string> {
  const { code } = await transform(source, { loader: 'ts', target: `node${process.versions.node}` });
  await writeFile(join(cwd, `${file}.ts`), source);
  await writeFile(join(cwd, `${file}.js`), code);
  return (await run`node ${file}.js`).stdout;
}

try {
  await mkdir(cwd);
  await writeFile(join(cwd, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
  await writeFile(join(cwd, 'README.md'), '# Project\n');
  await run`git init -q -b main`;
  await run`git add .`;
  await run`git -c user.name=Example -c user.email=example@example.invalid commit -qm Start`;

  const { stdout: commit } = await execa({ cwd: checkout })`git rev-parse HEAD`;
  const url = `git+${pathToFileURL(checkout)}#${commit}`;
  await step(`npm install ${url}, on Node ${process.versions.node}`, () => run`npm install --no-audit ${url}`);
  await step('sandbay run', async () => {
    const place = process.platform === 'linux' ? 'native' : 'local';
    const { stdout } = await run`node_modules/.bin/sandbay run --on ${place} -- sh -c ${'echo More. >>README.md'}`;
    assert.match(stdout, /^\+More\.$/m);
  });

  await run`npm install --no-audit ${frameworks}`;
  console.log((await run`npm ls`).stdout);
  for (const name of programs) {
    const source = await readFile(join(import.meta.dirname, `fixtures/${name}.ts`), 'utf8');
    await step(`a program on ${name}`, async () => assert.equal(await runProgram(name, source), 'hello'));
  }
  for (const page of pages) {
    const [, example] = /^```ts\n(.*?)^```$/ms.exec(await readFile(join(checkout, page), 'utf8')) ?? [];
    assert(example, `${page} has no example that runs without a key.`);
    await step(`the first example of ${page} that needs no key`, () => runProgram(page.replace(/\W/g, '-'), example));
  }

  const compilerOptions = { module: 'NodeNext', types: ['node'], strict: true, skipLibCheck: true, noEmit: true };
  await writeFile(join(cwd, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  await step('all of them type-check', () => run`${join(checkout, 'node_modules/.bin/tsc')}`);
} finally {
  await rm(scratch, { recursive: true, force: true });
}

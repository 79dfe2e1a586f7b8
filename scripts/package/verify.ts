// Installs the last commit from its git URL, adds the frameworks as docs/installing.md says, and uses it.
// It needs the registry and takes minutes, so CI runs install.test.ts instead.
import assert from 'node:assert/strict';
import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { transform } from 'esbuild';
import { execa } from 'execa';
import { blocksOf, frameworkAdvice } from './advice.ts';

const checkout = join(import.meta.dirname, '../..');
/** What only the examples of another provider's sandboxes import. */
const otherProviders = ['@ai-sdk/sandbox-just-bash', '@tanstack/ai-sandbox-local-process'];
const pages = ['README.md', 'docs/ai-sdk.md', 'docs/tanstack.md', 'docs/effect.md'];
const programs = ['core', 'ai-sdk', 'tanstack', 'effect'];

const scratch = await mkdtemp(join(tmpdir(), 'sandbay-verify-'));
const cwd = join(scratch, 'project');
// This Node and its npm, and none of the checkout's build tools.
const inherited = (process.env.PATH ?? '').split(delimiter).filter((path) => !path.includes('node_modules'));
const PATH = [dirname(process.execPath), ...inherited].join(delimiter);
const run = execa({
  cwd,
  env: { PATH, npm_config_audit: 'false', XDG_STATE_HOME: scratch, XDG_CACHE_HOME: scratch },
  stdin: 'ignore',
});
const tool = (name: string): string => join(checkout, 'node_modules/.bin', name);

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
  await step(`npm install ${url}, on Node ${process.versions.node}`, () => run`npm install ${url}`);
  await step('sandbay run', async () => {
    const place = process.platform === 'linux' ? 'native' : 'local';
    const { stdout } = await run`node_modules/.bin/sandbay run --on ${place} -- sh -c ${'echo More. >>README.md'}`;
    assert.match(stdout, /^\+More\.$/m);
  });

  const advice = frameworkAdvice();
  for (const command of advice.commands) await step(command, () => run`sh -ec ${command}`);
  await run`npm install @types/node@22 ${otherProviders}`;
  console.log((await run`npm ls`).stdout);
  for (const name of programs) {
    const source = await readFile(join(import.meta.dirname, `fixtures/${name}.ts`), 'utf8');
    await step(`a program on ${name}`, async () => assert.equal(await runProgram(name, source), 'hello'));
  }
  for (const page of pages) {
    const examples = blocksOf(await readFile(join(checkout, page), 'utf8'), 'ts');
    const runnable = examples.filter(({ runs }) => runs);
    assert(runnable.length > 0, `${page} has no example that runs without a key.`);
    await step(`the ${runnable.length} examples of ${page} that need no key`, async () => {
      for (const [index, { code, runs }] of examples.entries()) {
        const file = `${page.replace(/\W/g, '-')}-${index}`;
        await (runs ? runProgram(file, code) : writeFile(join(cwd, `${file}.ts`), code));
      }
    });
  }

  for (const module of ['NodeNext', 'Preserve']) {
    const own = { module, types: ['node'], strict: true, skipLibCheck: true, noEmit: true };
    const compilerOptions = { ...own, ...advice.compilerOptions };
    await writeFile(join(cwd, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
    await step(`every example type-checks, with \`module\` set to ${module}`, () => run`${tool('tsc')}`);
  }

  const packages = ['ai', '@ai-sdk/provider-utils', '@ai-sdk/harness-claude-code', '@ai-sdk/harness-pi'];
  await writeFile(join(cwd, 'imports.ts'), packages.map((name) => `import '${name}';`).join('\n'));
  await step('the AI SDK loads in a runner that reads tsconfig.json', () => run`${tool('tsx')} imports.ts`);
} finally {
  await rm(scratch, { recursive: true, force: true });
}

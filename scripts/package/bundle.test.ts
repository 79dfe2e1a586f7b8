import { basename, dirname, join } from 'node:path';
import { build } from 'esbuild';
import { execa } from 'execa';
import { afterAll, expect, test } from 'vitest';
import { startSshd } from '../../core/places/ssh/fixtures/sshd.ts';
import { gitServer } from '../../core/workspace/fixtures/git-server.ts';
import { bench } from '../../core/workspace/fixtures/repository.ts';

const scratch = bench();
const repository = scratch.repository();
const [server, sshd] = await Promise.all([gitServer({ root: dirname(repository) }), startSshd()]);
afterAll(() => Promise.all([server[Symbol.asyncDispose](), sshd.stop()]));

// As docs/installing.md gives it.
const banner =
  "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url), __dirname = import.meta.dirname;";

test.for([
  { format: 'cjs', file: 'app.cjs', banner: {} },
  { format: 'esm', file: 'app.mjs', banner: { js: banner } },
])('the host, the gateway and ssh work in a minified $format bundle, far from any node_modules', async (output) => {
  const cwd = scratch.directory();
  await build({
    entryPoints: [join(import.meta.dirname, 'fixtures/bundled.ts')],
    outfile: join(cwd, output.file),
    logLevel: 'error',
    bundle: true,
    minify: true,
    platform: 'node',
    target: 'node22',
    external: ['*.node'],
    format: output.format,
    banner: output.banner,
  });

  const url = `${server.origin}/${encodeURIComponent(basename(repository))}`;
  const settings = JSON.stringify({ url, login: sshd.options, directory: scratch.sandboxes });
  const env = { PATH: process.env.PATH, HOME: cwd };
  const { stdout } = await execa({ cwd, env, extendEnv: false })`${process.execPath} ${output.file} ${settings}`;
  expect(JSON.parse(stdout)).toEqual({
    listed: expect.stringContaining('README.md'),
    denied: process.platform === 'linux' ? 'denied.invalid' : undefined,
    said: 'hello\n',
  });
});

import { execa } from 'execa';
import { expect, test } from 'vitest';
import { cli, user } from './fixtures/user.ts';

test('with no input, rg searches the files, and with a pipe it searches that', async () => {
  const { repo, env } = user();
  const shell = (line) =>
    execa('sh', ['-c', `sandbay() { "$0" "$CLI" "$@"; }; ${line}`, process.execPath], {
      cwd: repo,
      env: { ...env, CLI: cli },
      extendEnv: false,
    });
  expect((await shell('sandbay run --keep --id a -- rg hello </dev/null')).stderr).toContain('README.md:hello');
  expect((await shell('sandbay exec a -- rg hello <&-')).stdout).toBe('README.md:hello');
  expect((await shell('echo hello there | sandbay exec a -- rg hello')).stdout).toBe('hello there');
});

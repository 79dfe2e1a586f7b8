import { expect, test } from 'vitest';
import { sh, user } from './fixtures/user.ts';

test('--storage needs a known kind, and a jail', async () => {
  const { sandbay } = user();
  const [unknown, jailless] = await Promise.all([
    sandbay('run', '--storage', 'thin', '--', 'true'),
    sandbay('run', '--storage', 'layered', '--on', 'local', '--', 'true'),
  ]);
  expect(unknown.stderr).toContain('--storage must be copied or layered, but got "thin"');
  expect(jailless.stderr).toContain('--storage needs a jail');
});

test.runIf(process.platform === 'linux')(
  'layered attempts share what set-up installed, and each has its own patch',
  { tags: 'thorough', timeout: 120_000 },
  async () => {
    const { sandbay, ids } = user();
    const setup = 'echo vendor >.gitignore; mkdir vendor; cd vendor; seq 600 | xargs touch';
    const program = sh('echo $SANDBAY_ATTEMPT >>vendor/1; seq $SANDBAY_ATTEMPT >fixed');
    const check = 'test "$(wc -l <vendor/1)" = 1 && grep -q "[.]layers/.*upperdir=workspace" /proc/mounts';
    const flags = ['--storage', 'layered', '--id', 'a', '--setup', setup, '--check', check];
    const { code, stdout, stderr } = await sandbay('try', ...flags, ...program);
    expect(code, stdout + stderr).toBe(0);
    expect(stdout.match(/passed +1 file \+\d/g)).toHaveLength(3);
    expect((await sandbay('diff', 'a-2')).stdout).toContain('+1\n+2\n');
    expect(await ids()).toEqual([]);
    expect((await sandbay('doctor')).stdout).toMatch(/layers +ok +with --storage layered/);
  },
);

test.runIf(process.platform === 'linux')(
  'a fork of a program at work shares what set-up installed',
  { tags: 'thorough', timeout: 120_000 },
  async () => {
    const { sandbay } = user();
    const setup = 'echo vendor >.gitignore; mkdir vendor; head -c 20M /dev/zero >vendor/bulk';
    await sandbay('start', '--detach', '--storage', 'layered', '--id', 'a', '--setup', setup, '--', 'sleep', '600');
    await sandbay('fork', 'a', '--id', 'b');
    expect((await sandbay('exec', 'b', ...sh('wc -c <vendor/bulk'))).stdout).toBe(`${20 * 2 ** 20}\n`);
    expect((await sandbay('ls', '--usage')).stdout).toMatch(/^b .* \d MiB$/m);
    expect((await sandbay('ls', '--snapshots')).stdout).not.toContain('temporary');
  },
);

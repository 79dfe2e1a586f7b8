import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, it, onTestFinished } from 'vitest';
import { launcher } from '../../providers/launcher.ts';
import { failure } from '../../supervisor/store/fixtures/harness.ts';
import { unwrap } from '../../support/errors/result.ts';
import { machine } from './fixtures/machine.ts';

it.each([
  ['is empty', [], 'InvalidInput', 'argv'],
  ['is not installed', ['no-such-launcher'], 'NotFound', 'no-such-launcher'],
  ['fails', ['sh', '-c', 'echo No such container: box >&2; exit 1'], 'Unavailable', 'No such container: box'],
  ['keeps stdin to itself', ['sh', '-c', 'exec "$@" </dev/null', 'sh'], 'InvalidInput', '`-i`'],
])('names the cause when the command %s', async (_, argv, code, words) => {
  const error = await failure(launcher({ argv, directory: machine().store }).create());
  expect(error).toMatchObject({ code, message: expect.stringContaining(words) });
});

it('reaches a machine through a command that joins its arguments', async () => {
  const argv = [...machine().argv, 'sh', '-c', 'eval "$*"', 'sh'];
  await using sandbox = await unwrap(launcher({ argv, scriptOnStdin: true }).create());
  expect((await unwrap(sandbox.exec({ command: 'wc -l', stdin: 'a\nb\n' }))).stdout.trim()).toBe('2');
});

it.each([true, false])('lets a caller with an idle handle exit, but not one that waits (Node: %s)', async (node) => {
  const { argv } = machine({ node });
  const program = `
    import { launcher } from ${JSON.stringify(new URL('../../providers/launcher.ts', import.meta.url))};
    const sandbox = (await launcher({ argv: ${JSON.stringify(argv)} }).create({ id: 'idle' }))._unsafeUnwrap();
    console.log((await sandbox.exec({ command: 'sleep 0.4; printf late' })).value.stdout);`;
  const flags = ['--experimental-strip-types', '--no-warnings', '--input-type=module'];
  const child = spawn(process.execPath, [...flags, '-e', program], { stdio: ['ignore', 'pipe', 'inherit'] });
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await unwrap(launcher({ argv }).destroy({ id: 'idle' }));
  });
  const [[said], [code]] = await Promise.all([once(child.stdout, 'data'), once(child, 'exit')]);
  expect([String(said), code]).toEqual(['late\n', 0]);
});

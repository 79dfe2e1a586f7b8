import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished } from 'vitest';
import { send } from '../../machine/host/processes/tree.ts';
import { launcher } from '../../providers/launcher.ts';
import { eventually, failure } from '../../supervisor/store/fixtures/harness.ts';
import { unwrap } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { printed } from '../link/fixtures/link.ts';
import { countsThrough } from './fixtures/counting.ts';
import { faulty } from './fixtures/faulty.ts';
import { machine } from './fixtures/machine.ts';

it('carries output and calls across silences, drops and attempts that hang or are refused', async () => {
  const { provider, way } = faulty();
  const sandbox = await unwrap(provider.create());
  await way.quicken(sandbox);
  const first = [...way.runs].at(-1);
  const faults = [
    [() => way.silence(), 'works'],
    [() => way.silence(['up']), 'refused'],
    [() => way.drop(), 'hangs'],
  ];
  await countsThrough(sandbox, async () => {
    for (const [index, [fault, next]] of faults.entries()) {
      const before = way.starts;
      way.next = next;
      fault();
      const answer = printed(sandbox, 'echo call >>calls; wc -l <calls');
      await eventually(() => expect(way.starts).toBeGreaterThan(before));
      way.next = 'works';
      expect(Number(await answer)).toBe(index + 1);
    }
  });
  // No end has reached the supervisor of a silenced link. If it stayed, the machine would never be idle.
  await first.over;
});

it('beats both ways on a quiet link', { tags: 'thorough' }, async () => {
  const { provider, way } = faulty();
  await way.quicken(await unwrap(provider.create()));
  await eventually(async () => {
    const { bytes } = [...way.runs].at(-1);
    const before = { ...bytes };
    await sleep(700);
    const beats = [bytes.up - before.up, bytes.down - before.down].map((count) => count / 13);
    expect(beats.filter((count) => Number.isInteger(count) && count > 1)).toHaveLength(2);
  });
});

it('stops trying when the launcher can say that the machine is gone', async () => {
  const { provider, way } = faulty();
  const sandbox = await unwrap(provider.create());
  way.explanation = new SandboxError('ConnectionLost', 'The pod was evicted.', {
    retryable: false,
    details: { reason: 'Evicted' },
  });
  way.next = 'refused';
  way.drop();
  const error = await failure(sandbox.exec({ command: 'true' }));
  expect(error).toMatchObject({ code: 'ConnectionLost', message: expect.stringContaining('The pod was evicted.') });
});

it('fails a call on a link that stays silent past the grace', { tags: 'thorough' }, async () => {
  const { provider, way } = faulty({ reconnectGraceMs: 5000 });
  const sandbox = await unwrap(provider.create());
  await way.quicken(sandbox);
  way.next = 'hangs';
  way.silence();
  expect((await failure(sandbox.exec({ command: 'true' }))).code).toBe('ConnectionLost');
});

it('without Node, keeps a quiet link and fails a call on a silent one', { tags: 'thorough' }, async () => {
  const { provider, way } = faulty({ node: false });
  way.beatMs = 400;
  const sandbox = await unwrap(provider.create());
  expect(await printed(sandbox, 'sleep 6; printf late')).toBe('late');
  way.next = 'hangs';
  way.silence();
  expect((await failure(sandbox.exec({ command: 'true' }))).code).toBe('ConnectionLost');
});

/** A launcher with a relay in each direction, which notes the process group of each run. */
function relayed() {
  const { argv, home } = machine();
  const relay = ['sh', '-c', 'echo $$ >>"$HOME/groups"; cat | "$@" | cat', 'sh'];
  const groups = () => readFileSync(`${home}/groups`, 'utf8').trim().split('\n').map(Number);
  return { argv: [...argv, ...relay], groups };
}

it('reconnects `launcher` at its real pace when its program hangs', { tags: 'thorough', timeout: 90_000 }, async () => {
  const { argv, groups } = relayed();
  const sandbox = await unwrap(launcher({ argv }).create());
  onTestFinished(() => unwrap(sandbox.destroy()));
  await countsThrough(sandbox, async () => {
    const hung = groups().filter((group) => existsSync(`/proc/${group}`));
    for (const group of hung) process.kill(-group, 'SIGSTOP');
    expect(await printed(sandbox, 'echo back')).toBe('back\n');
    // The relays outlive the program, and end only if they can read the end of their input.
    for (const group of hung) send(-group, 'SIGCONT');
  });
});

it('keeps its link while the caller is suspended, and then busy', { tags: 'thorough', timeout: 120_000 }, async () => {
  const { argv, groups } = relayed();
  const program = `
    import { launcher } from ${JSON.stringify(new URL('../../providers/launcher.ts', import.meta.url))};
    const sandbox = (await launcher({ argv: ${JSON.stringify(argv)}, reconnectGraceMs: 0 }).create()).value;
    const result = sandbox.exec({ command: 'sleep 75; printf late' });
    setTimeout(() => console.log('ready'), 500);
    setTimeout(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 30_000), 38_000);
    console.log((await result).value?.stdout);
    await sandbox.destroy();`;
  const flags = ['--experimental-strip-types', '--no-warnings', '--input-type=module'];
  const child = spawn(process.execPath, [...flags, '-e', program], { stdio: ['ignore', 'pipe', 'inherit'] });
  onTestFinished(() => void child.kill('SIGKILL'));
  const exit = once(child, 'exit');
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  await lines.next();
  const before = groups();
  child.kill('SIGSTOP');
  await sleep(30_000);
  child.kill('SIGCONT');
  expect([(await lines.next()).value, groups()]).toEqual(['late', before]);
  await exit;
});

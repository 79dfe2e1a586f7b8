import { expect, test } from 'vitest';
import { unwrap } from '../../support/errors/result.ts';
import { caller, eventually, failure, isRunning, scratchProvider } from './fixtures/harness.ts';

const background = async (sandbox, command) =>
  Number((await unwrap(sandbox.exec({ command: `${command} & echo $!` }))).stdout);

test('when a caller is killed its attached processes end, and its detached ones go on and replay', async () => {
  const { directory, provider } = scratchProvider();
  const first = caller(
    directory,
    `const sandbox = await unwrap(provider.create({ id: 'a' }));
     const attached = await unwrap(sandbox.spawn({ command: 'sleep 300' }));
     const detached = await unwrap(sandbox.spawn({ command: 'echo before; read x; echo $x; exit 3', detached: true }));
     say({ pid: attached.pid, id: detached.id });
     await attached.wait();`,
  );
  const { pid, id } = await first.heard();
  expect(await isRunning(pid)).toBe(true);
  first.child.kill('SIGKILL');
  await eventually(async () => expect(await isRunning(pid)).toBe(false));

  const sandbox = await unwrap(provider.resume({ id: 'a' }));
  const job = await unwrap(sandbox.attach({ id }));
  await unwrap(job.write({ content: 'after\n' }));
  expect(await new Response(job.stdout).text()).toBe('before\nafter\n');
  expect(await unwrap(job.wait())).toEqual({ outcome: 'exited', exitCode: 3 });
});

test('idle handles let their caller exit, and stop ends what that caller left', async () => {
  const { directory, provider } = scratchProvider();
  const first = caller(
    directory,
    `const sandbox = await unwrap(provider.create({ id: 'a', ports: [1] }));
     await unwrap(sandbox.endpoint({ port: 1 }));
     await unwrap(sandbox.reverseTunnel({ port: 1 }));
     await unwrap(sandbox.watch({ path: '.' }));
     const job = await unwrap(sandbox.spawn({ command: 'sleep 300', detached: true }));
     const unmarked = await unwrap(sandbox.exec({ command: 'env -i sleep 300 >/dev/null 2>&1 & echo $!' }));
     say([job.pid, Number(unmarked.stdout)]);`,
  );
  const pids = await first.heard();
  expect(await first.exited).toEqual([0, null]);
  expect(await Promise.all(pids.map(isRunning))).toEqual([true, true]);
  await unwrap(provider.stop({ id: 'a' }));
  expect(await Promise.all(pids.map(isRunning))).toEqual([false, false]);
});

test('stop ends what a killed host left, and nothing of another sandbox', async () => {
  const { provider, hostsOf } = scratchProvider();
  const [sandbox, other] = await Promise.all(['a', 'b'].map((id) => unwrap(provider.create({ id }))));
  const [ours, theirs] = await Promise.all([sandbox, other].map((each) => background(each, 'sleep 300')));
  const job = await unwrap(sandbox.spawn({ command: 'sleep 300' }));
  process.kill((await hostsOf('a'))[0], 'SIGKILL');
  expect((await failure(job.wait())).code).toBe('ConnectionLost');

  const resumed = await unwrap(provider.resume({ id: 'a' }));
  expect(await unwrap(resumed.killProcess({ id: job.id }))).toBe(true);
  expect(await unwrap(resumed.killProcess({ id: job.id }))).toBe(false);
  expect(await Promise.all([job.pid, ours].map(isRunning))).toEqual([false, true]);

  process.kill((await hostsOf('a'))[0], 'SIGKILL');
  await unwrap(provider.stop({ id: 'a' }));
  expect(await Promise.all([ours, theirs].map(isRunning))).toEqual([false, true]);
});

test('callers that race for an id get one sandbox and one host', async () => {
  const { directory, provider, hostsOf } = scratchProvider();
  const script = `
    const go = () => new Promise((resolve) => process.stdin.once('data', resolve));
    say('ready');
    await go();
    say((await provider.create({ id: 'a' })).match(() => 'created', (error) => error.code));
    await go();
    const sandbox = await unwrap(provider.resume({ id: 'a' }));
    say(Number((await unwrap(sandbox.exec({ command: 'echo $PPID' }))).stdout));`;
  const racers = [1, 2, 3].map(() => caller(directory, script));
  const heard = () => Promise.all(racers.map((racer) => racer.heard()));
  const race = () => {
    for (const { child } of racers) child.stdin.write('\n');
    return heard();
  };
  await heard();
  expect((await race()).sort()).toEqual(['AlreadyExists', 'AlreadyExists', 'created']);
  await unwrap(provider.stop({ id: 'a' }));
  expect([...new Set(await race())]).toEqual(await hostsOf('a'));
});

test('a host exits by itself, unless it holds a value or a process', async () => {
  const { provider, hostsOf } = scratchProvider();
  const valued = await unwrap(provider.create({ id: 'valued', env: { A: 'b' } }));
  const busy = await unwrap(provider.create({ id: 'busy' }));
  const pid = await background(busy, 'sleep 300');
  for (const sandbox of [valued, busy]) await unwrap(sandbox.close());
  await unwrap(provider.create({ id: 'idle' }).andThen((sandbox) => sandbox.close()));
  await eventually(async () => expect(await hostsOf('idle')).toEqual([]));
  const statuses = async () => (await unwrap(provider.list())).map(({ id, status }) => `${id} ${status}`);
  expect(await statuses()).toEqual(['busy running', 'idle stopped', 'valued running']);
  process.kill(pid);
  await eventually(async () => expect(await hostsOf('busy')).toEqual([]));
  expect(await statuses()).toEqual(['busy stopped', 'idle stopped', 'valued running']);
});

import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { limits } from '../../../../spec/limits.ts';
import { ssh } from '../../../index.ts';
import { remoteSandbox } from '../../../places/ssh/fixtures/machine.ts';
import { outputOf } from '../../../sandbox/jobs/output.ts';
import { eventually, failure, isRunning, scratchProvider } from '../../../supervisor/store/fixtures/harness.ts';
import { unwrap } from '../../../support/errors/result.ts';

test('over SSH, a process prints 30 MB after its caller is gone, and its result outlasts the host', async () => {
  const { sandbox, relay, sshd } = await remoteSandbox({ options: { reconnectGraceMs: 500 } });
  const host = Number((await unwrap(sandbox.exec({ command: 'echo $PPID' }))).stdout);
  const command = 'until [ -e go ]; do sleep 0.1; done; head -c 30000000 /dev/zero; exit 5';
  const { id } = await unwrap(sandbox.spawn({ command, detached: true }));
  await relay.stop();
  writeFileSync(join(sandbox.root, 'go'), '');
  await eventually(async () => expect(await isRunning(host)).toBe(false));

  const resumed = await unwrap(ssh(sshd.options).resume({ id: sandbox.id }));
  const job = await unwrap(resumed.attach({ id }));
  expect((await buffer(job.stdout)).length).toBe(30_000_000);
  expect(await unwrap(job.wait())).toEqual({ outcome: 'exited', exitCode: 5 });
  await unwrap(resumed.destroy());
});

test('a reader that is behind loses nothing within the log, and is told of what is past it', async () => {
  const sandbox = await unwrap(scratchProvider().provider.create());
  const finished = async (command) => {
    const child = await unwrap(sandbox.spawn({ command, detached: true }));
    await Promise.all([unwrap(child.wait()), text(child.stderr)]);
    return child;
  };
  const counter = `${Array.from({ length: 900_000 }, (_, index) => index + 1).join('\n')}\n`;
  expect((await text((await finished('seq 900000')).stdout)) === counter).toBe(true);

  const total = 1.25 * limits.logBytes;
  const flood = await finished(`head -c ${total} /dev/zero`);
  const output = await buffer(outputOf(sandbox, flood, 'stdout', new AbortController().signal));
  const [note, missing] = /\n\[\.\.\. (\d+) bytes left out \.\.\.\]\n/.exec(output.toString('latin1', 0, 2 ** 23));
  expect(output.length - note.length + Number(missing)).toBe(total);
});

test('a process whose host is killed is lost, with its output so far', async () => {
  const { provider, hostsOf } = scratchProvider();
  const sandbox = await unwrap(provider.create({ id: 'a' }));
  const { id, stdout } = await unwrap(sandbox.spawn({ command: 'echo early; exec sleep 300', detached: true }));
  await stdout.getReader().read();
  process.kill((await hostsOf('a'))[0], 'SIGKILL');
  await eventually(async () => expect(await hostsOf('a')).toEqual([]));

  const resumed = await unwrap(provider.resume({ id: 'a' }));
  expect(await unwrap(resumed.listProcesses())).toMatchObject([{ id, lost: true }]);
  const job = await unwrap(resumed.attach({ id }));
  expect([await text(job.stdout), (await failure(job.wait())).code]).toEqual(['early\n', 'Failed']);
  expect(await unwrap(resumed.killProcess({ id }))).toBe(true);
});

test('a log that cannot be written or read costs no process its run', async () => {
  const { provider, directory } = scratchProvider();
  const sandbox = await unwrap(provider.create({ id: 'a' }));
  const logs = join(directory, 'a/processes');
  mkdirSync(join(logs, 'torn'), { recursive: true });
  writeFileSync(join(logs, 'torn/process.json'), '');
  expect(await unwrap(sandbox.listProcesses())).toEqual([]);

  rmSync(logs, { recursive: true });
  writeFileSync(logs, '');
  const child = await unwrap(sandbox.spawn({ command: 'echo still; exit 3', detached: true }));
  expect([await text(child.stdout), (await unwrap(child.wait())).exitCode]).toEqual(['still\n', 3]);
  expect(await unwrap(sandbox.listProcesses())).toMatchObject([{ id: child.id, exit: { exitCode: 3 } }]);
});

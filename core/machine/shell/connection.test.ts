import { expect, test } from 'vitest';
import { borrowedSandbox } from '../../places/foreign/borrowed.ts';
import { unwrap } from '../../support/errors/result.ts';
import { sharedView } from '../../workspace/view/view.ts';
import { childShell, shellProvider, toolPath, withoutStdin } from './fixtures/provider.ts';

const shell = childShell(toolPath());

test('thirty commands queue within ten channels, and a kill gets through', async () => {
  let [open, most] = [0, 0];
  const start = async (script) => {
    most = Math.max(most, ++open);
    const child = await shell.start(script);
    child.exit.then(() => open--);
    return child;
  };
  await using sandbox = await unwrap(borrowedSandbox({ shell: () => ({ ...shell, start, maxProcesses: 10 }) }, 'test'));
  // A background job must not keep its channel.
  await unwrap(sandbox.exec({ command: 'sleep 60 &' }));
  const sleepers = await Promise.all(Array.from({ length: 8 }, () => unwrap(sandbox.spawn({ command: 'sleep 60' }))));
  const queued = Array.from({ length: 30 }, (_, index) => unwrap(sandbox.exec({ argv: ['echo', `${index}`] })));
  await Promise.all(sleepers.map((child) => unwrap(child.kill())));
  expect((await Promise.all(queued)).map(({ stdout }) => Number(stdout))).toEqual([...queued.keys()]);
  await unwrap(sandbox.stop());
  expect(most).toBeLessThanOrEqual(10);
});

test.each([() => 0, () => Promise.reject(new Error('gone'))])('a cut link is never an exit code (%#)', async (exit) => {
  let cut = false;
  const start = async (script) =>
    cut
      ? { stdout: ReadableStream.from([]), stderr: ReadableStream.from([]), exit: (async () => exit())() }
      : shell.start(script);
  const sandbox = await unwrap(borrowedSandbox({ shell: () => ({ stdin: true, start }) }, 'test'));
  cut = true;
  for (const call of [() => sandbox.exec({ command: 'true' }), () => sandbox.readFile({ path: 'a' })]) {
    expect(await call()).toMatchObject({ error: { code: 'ConnectionLost' } });
  }
});

test('starting scripts is enough to write any bytes, but not to keep a value secret', async () => {
  const sandbox = await unwrap(borrowedSandbox({ shell: () => withoutStdin(shell, false) }, 'test'));
  const content = Buffer.from(Array.from({ length: 20_000 }, (_, index) => index));
  await unwrap(sandbox.writeFile({ path: 'bytes', content }));
  expect(content.equals(await unwrap(sandbox.readFile({ path: 'bytes' })))).toBe(true);
  expect(await sandbox.exec({ command: 'true', env: { A: 'b' } })).toMatchObject({ error: { code: 'Unsupported' } });
});

test('a command that clears its environment is still ended', async () => {
  const sandbox = await unwrap(borrowedSandbox({ shell: () => shell }, 'test'));
  const child = await unwrap(sandbox.spawn({ argv: ['env', '-i', '/bin/sh', '-c', 'echo up; exec sleep 60'] }));
  await child.stdout.getReader().read();
  await unwrap(sandbox.stop());
  expect(await unwrap(child.wait())).toMatchObject({ exitCode: 143 });
});

test('a released view refuses commands, and withdraws the ports that only it exposed', async () => {
  const sandbox = await unwrap(shellProvider('test', shell).create({ ports: [4001] }));
  const [first, second] = [sharedView(sandbox, [4001, 4002, 4003]), sharedView(sandbox, [4003])];
  for (const view of [first, second]) for (const port of view.ports) await unwrap(view.endpoint({ port }));
  await unwrap(first.stop());
  expect(sandbox.ports).toEqual([4001, 4003]);
  for (const call of [
    first.exec({ command: 'true' }),
    first.spawn({ command: 'true' }),
    first.endpoint({ port: 4002 }),
  ]) {
    expect(await call).toMatchObject({ error: { code: 'Closed' } });
  }
  await unwrap(sandbox.destroy());
});

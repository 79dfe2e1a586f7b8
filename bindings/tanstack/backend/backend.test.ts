import { existsSync, mkdirSync, readFileSync, statSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { caller, eventually, isRunning, scratchProvider } from '../../../core/supervisor/store/fixtures/harness.ts';
import { unwrap } from '../../../core/support/errors/result.ts';
import { toWorkspaceBackend } from './backend.ts';

async function open() {
  const { provider, directory } = scratchProvider();
  const sandbox = await unwrap(provider.create());
  return {
    provider,
    directory,
    sandbox,
    backend: toWorkspaceBackend(sandbox),
    at: (name) => `${sandbox.root}/${name}`,
  };
}

async function printedPid(job) {
  await eventually(() => expect(job.output()).toMatch(/^\d+\n/));
  return Number.parseInt(job.output(), 10);
}

test('file calls tell missing paths, links and folders apart, and stop at an abort', async () => {
  const { backend, sandbox, at } = await open();
  await backend.writeFile(at('a/file'), 'é');
  symlinkSync('file', at('a/link'));
  symlinkSync('nowhere', at('a/loose'));
  mkdirSync(at('a/sub'));
  expect([...(await backend.readFile(at('a/link')))]).toEqual([0xc3, 0xa9]);
  expect(await backend.stat(at('a/link'))).toEqual({
    type: 'file',
    size: 2,
    mtimeMs: expect.closeTo(statSync(at('a/file')).mtimeMs),
  });
  expect((await backend.readdir(at('a'))).map(({ type }) => type)).toEqual(['file', 'link', 'link', 'dir']);
  expect(await backend.realpath(at('a/link'))).toBe(at('a/file'));
  expect([await backend.stat(at('none')), await backend.realpath(at('none'))]).toEqual([undefined, undefined]);
  await expect(backend.realpath(at('a/loose'))).rejects.toThrow('a link to something that does not exist');
  await expect(backend.readFile(at('none'))).rejects.toMatchObject({ code: 'NotFound' });
  await expect(backend.remove(at('a/sub'))).rejects.toMatchObject({ code: 'IsDirectory' });

  const aborted = { signal: AbortSignal.abort(), offset: 1, limit: 1 };
  for (const member of ['readFile', 'readLines', 'remove', 'stat', 'realpath', 'readdir']) {
    await expect(backend[member](at('a/file'), aborted), member).rejects.toThrow(/aborted/);
  }
  await expect(backend.writeFile(at('a/file'), 'new', aborted)).rejects.toThrow(/aborted/);
  expect(readFileSync(at('a/file'), 'utf8')).toBe('é');
  await backend.remove(at('a/file'));
  expect(existsSync(at('a/file'))).toBe(false);
  expect(backend.binding()).toEqual({ kind: 'sandbox', provider: 'sandbay-local', sandboxId: sandbox.id });
});

test('a line of a gigabyte gives a small page, and an abort stops the search for its end', async () => {
  const { backend, at } = await open();
  const page = { offset: 1, limit: 10 };
  writeFileSync(at('file'), '');
  expect(await backend.readLines(at('file'), page)).toMatchObject({ lines: [''], total: 1, size: 0 });
  truncateSync(at('file'), 2 ** 30);
  const { lines, head, size, total } = await backend.readLines(at('file'), page);
  expect([lines.map((line) => line.length), head.length, size, total]).toEqual([[65_536], 8192, 2 ** 30, undefined]);
  await expect(backend.readLines(at('file'), { offset: 2, limit: 1, signal: AbortSignal.timeout(5) })).rejects.toThrow(
    /aborted/,
  );
});

test('exec gives an exit code for a failure, a timeout, an abort and a missing folder', async () => {
  const { backend, at } = await open();
  const failed = await backend.exec('cat; echo $A; echo no >&2; exit 3', { env: { A: 'é' }, timeoutMs: 0 });
  expect(failed).toEqual({ exitCode: 3, stdout: 'é\n', stderr: 'no\n' });
  expect((await backend.exec('sleep 60 &', { timeoutMs: 100 })).exitCode).toBe(124);
  const lost = await backend.exec('true', { cwd: at('none') });
  expect(lost).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(at('none')) });

  const stop = new AbortController();
  expect((await backend.exec('sleep 60', { signal: stop.signal, onStart: () => stop.abort() })).exitCode).toBe(143);
  expect((await backend.exec('touch ran', { signal: stop.signal })).exitCode).toBe(1);
  expect(existsSync(at('ran'))).toBe(false);
});

test('spawn streams all output, keeps the newest 1 MiB, and can be killed at once', async () => {
  const { backend, at } = await open();
  const written = `${'€'.repeat(2_500_000)}en`;
  writeFileSync(at('text'), written);
  let heard = '';
  const job = backend.spawn('cat text', { onOutput: (text) => (heard += text) });
  expect(await job.wait()).toEqual({ exitCode: 0 });
  expect(heard === written).toBe(true);
  const [note, kept] = job.output().split('\n');
  expect([note, kept === written.slice(-349_526)]).toEqual(['[... 6451428 earlier bytes left out ...]', true]);

  const sleeper = backend.spawn('sleep 60');
  sleeper.kill();
  expect(await sleeper.wait()).toEqual({ exitCode: 143 });
  const unstarted = backend.spawn('true', { cwd: at('none') });
  expect([await unstarted.jobId, await unstarted.wait()]).toEqual([undefined, { exitCode: 1 }]);
  expect(unstarted.output()).toContain(at('none'));
});

test('closing ends this backend’s jobs, and neither another’s nor the sandbox', async () => {
  const { backend, sandbox } = await open();
  const other = toWorkspaceBackend(sandbox);
  const pids = await Promise.all([backend, other].map((one) => printedPid(one.spawn('sleep 60 & echo $!; wait'))));
  await backend.close({ reason: 'closed' });
  expect(await Promise.all(pids.map(isRunning))).toEqual([false, true]);
  expect((await other.exec('echo alive')).stdout).toBe('alive\n');
});

test('jobs outlive a process that moved, and another kills them by id, never by pid', async () => {
  const { backend, sandbox, directory } = await open();
  const first = caller(
    directory,
    `const { toWorkspaceBackend } = await import(${JSON.stringify(new URL('./backend.ts', import.meta.url))});
    const backend = toWorkspaceBackend(await unwrap(provider.resume({ id: ${JSON.stringify(sandbox.id)} })));
    let job;
    const pid = await new Promise((onOutput) => { job = backend.spawn('sleep 60 & echo $!; wait', { onOutput }); });
    const foreground = await new Promise((onStart) => backend.exec('sleep 60', { onStart }).catch(() => {}));
    await backend.close({ reason: 'moved' });
    say({ pid: Number(pid), ids: [await job.jobId, foreground] });`,
  );
  const { pid, ids } = await first.heard();
  expect(await first.exited).toEqual([0, null]);
  expect(await backend.killJob(String(pid))).toBe(false);
  await expect(backend.killJob(`${pid}:${Date.now()}`)).rejects.toMatchObject({ code: 'InvalidInput' });
  expect(await isRunning(pid)).toBe(true);
  for (const id of ids) expect([await backend.killJob(id), await backend.killJob(id)]).toEqual([true, false]);
  expect(await isRunning(pid)).toBe(false);
});

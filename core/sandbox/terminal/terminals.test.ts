import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { limits } from '../../../spec/limits.ts';
import { local, ssh } from '../../index.ts';
import { systemTool } from '../../machine/host/terminals/script.ts';
import { hideOwnSshFiles } from '../../places/ssh/fixtures/machine.ts';
import { startSshd } from '../../places/ssh/fixtures/sshd.ts';
import { unwrap } from '../../support/errors/result.ts';
import { driven } from './fixtures/driven.ts';

const directory = mkdtempSync(join(tmpdir(), 'sandbay-terminals-'));
const sshd = await startSshd({ tools: 'node18' });
hideOwnSshFiles(sshd.directory);
afterAll(async () => {
  await sshd.stop();
  rmSync(directory, { recursive: true, force: true });
});

const here = local({ directory });
const python = execFileSync('python3', ['-c', 'import sys; print(sys.executable)'], { encoding: 'utf8' }).trim();
const toTheEnd = { yieldTimeMs: 20_000 };
const codeOf = async (pending) => (await pending)._unsafeUnwrapErr().code;

test.each([
  ['locally', here],
  ['over SSH', ssh(sshd.options)],
])('a Python REPL takes several writes, Ctrl-C and a resize %s', async (_, provider) => {
  await using sandbox = await unwrap(provider.create());
  const env = { PYTHON_BASIC_REPL: '1' };
  const { id, sees, type } = await driven(sandbox, { argv: [python, '-q'], env });
  await sees('>>> ');
  await type('import os, time; x = 6\n', '>>> ');
  await type('print("asleep".upper()); time.sleep(60)\n', 'ASLEEP');
  await type('\x03', 'KeyboardInterrupt');
  await sees('>>> ');
  await unwrap(sandbox.resizeTerminal({ id, columns: 132, rows: 43 }));
  await type('x * 7, tuple(os.get_terminal_size())\n', '(42, (132, 43))');
  const last = await unwrap(sandbox.writeTerminal({ id, content: 'exit(3)\n', ...toTheEnd }));
  expect(last).toMatchObject({ running: false, exitCode: 3 });
});

// Only Linux shows another process's descriptors.
test.runIf(process.platform === 'linux')('200 short runs lose no output and leave no descriptor open', async () => {
  await using sandbox = await unwrap(here.create());
  const host = (await unwrap(sandbox.exec({ command: 'echo $PPID' }))).stdout.trim();
  const descriptors = () => readdirSync(`/proc/${host}/fd`).length;
  const before = descriptors();
  const lane = async (first) => {
    for (let run = first; run < 200; run += 4) {
      const result = await unwrap(sandbox.startTerminal({ command: `echo ${run}; exit ${run}`, ...toTheEnd }));
      expect(result).toMatchObject({ output: `${run}\r\n`, exitCode: run });
    }
  };
  await Promise.all([0, 1, 2, 3].map(lane));
  await expect.poll(descriptors).toBeLessThanOrEqual(before);
  expect(await unwrap(sandbox.listTerminals())).toHaveLength(limits.finishedTerminals);
});

test('one terminal past the limit is refused, until another ends', async () => {
  await using sandbox = await unwrap(here.create());
  const start = () => sandbox.startTerminal({ argv: ['cat'], yieldTimeMs: 0 });
  const results = await Promise.all(Array.from({ length: limits.terminals + 1 }, start));
  expect(results.flatMap((result) => (result.isErr() ? result.error.code : []))).toEqual(['LimitExceeded']);
  await unwrap(sandbox.terminateTerminal({ id: results[0]._unsafeUnwrap().id }));
  await unwrap(start());
});

test('shell and login choose what runs the command, and do not go with argv', async () => {
  await using sandbox = await unwrap(here.create());
  const output = async (input) => (await unwrap(sandbox.startTerminal({ ...input, ...toTheEnd }))).output;
  expect(await output({ command: 'echo $0', shell: '/bin/sh' })).toBe('/bin/sh\r\n');
  expect(await output({ command: 'shopt -q login_shell && echo yes', login: true })).toMatch(/yes\r\n$/);
  expect(await output({ argv: ['printenv', 'a.b', 'TERM'], env: { 'a.b': 'c' } })).toBe('c\r\nxterm-256color\r\n');
  expect(await codeOf(sandbox.startTerminal({ argv: ['true'], login: true }))).toBe('InvalidInput');
  expect(await codeOf(sandbox.startTerminal({ command: 'true', shell: 'no-such-shell' }))).toBe('NotFound');
});

test('a large paste arrives whole, and a large output ends whole', async () => {
  await using sandbox = await unwrap(here.create());
  const { id, sees } = await driven(sandbox, { command: 'stty -echo; echo go; wc -c; seq 200000' });
  await sees('go');
  const content = `${`${'x'.repeat(99)}\n`.repeat(3000)}\x04`;
  const { output } = await unwrap(sandbox.writeTerminal({ id, content, ...toTheEnd }));
  expect(output).toMatch(/^\s*300000\r\n1\r\n.*bytes left out.*\n200000\r\n$/s);
});

test('aborting a start ends the terminal, and aborting a read does not', async () => {
  await using sandbox = await unwrap(here.create());
  const running = async () => (await unwrap(sandbox.listTerminals())).map((one) => one.running);
  const controller = new AbortController();
  const waiting = { signal: controller.signal, ...toTheEnd };
  const { id } = await driven(sandbox, { argv: ['cat'] });
  const calls = [sandbox.readTerminal({ id, ...waiting }), sandbox.startTerminal({ argv: ['cat'], ...waiting })];
  await expect.poll(running, { timeout: 10_000 }).toEqual([true, true]);
  controller.abort();
  expect(await Promise.all(calls.map(codeOf))).toEqual(['Aborted', 'Aborted']);
  await expect.poll(running, { timeout: 10_000 }).toEqual([true, false]);
});

test('a terminal ends with its command, though a background job still holds it', async () => {
  await using sandbox = await unwrap(here.create());
  const command = 'trap "" HUP; sleep 60 & echo started; exit 4';
  const result = await unwrap(sandbox.startTerminal({ command, ...toTheEnd }));
  expect(result).toMatchObject({ output: 'started\r\n', exitCode: 4 });
});

test('a command that has stopped itself can be terminated', async () => {
  await using sandbox = await unwrap(here.create());
  const { id } = await unwrap(sandbox.startTerminal({ command: 'kill -STOP $$; sleep 60', yieldTimeMs: 200 }));
  // On a busy machine `script` wakes too late to see the hang-up, and is killed.
  expect([129, 137]).toContain((await unwrap(sandbox.terminateTerminal({ id }))).exitCode);
});

test('a missing tool is named, with the package that has script', () => {
  expect(() => systemTool('no-such-script')).toThrow(/has no `no-such-script`.*bsdutils/);
});

test('queries are answered after much output and a resize, from a script of 200 KB', async () => {
  await using sandbox = await unwrap(here.create());
  const ask = String.raw`ask() { printf "$1"; IFS= read -r -d "$2" answer; echo "<$(echo "$answer" | tr -d '\033')>"; }`;
  const first = String.raw`seq 100000; printf abc; ask '\033[6n' R; ask '\033[c' c; ask '\033]10;?\007' '\'`;
  const second = String.raw`read -r; ask '\033[999;999H\033[6n' R`;
  const command = `# ${'x'.repeat(200_000)}\nstty -icanon -echo; ${ask}; ${first}; ${second}`;
  const { id, sees, type } = await driven(sandbox, { command });
  for (const answer of ['<[24;4>', '<[?1;2>', '<]10;rgb:ffff/ffff/ffff>']) await sees(answer);
  await unwrap(sandbox.resizeTerminal({ id, columns: 100, rows: 40 }));
  await type('\n', '<[40;100>');
  expect(await codeOf(sandbox.startTerminal({ command: 'true', detached: true, answerQueries: false }))).toBe(
    'InvalidInput',
  );
});

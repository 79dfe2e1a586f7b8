import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { afterAll, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { local } from '../index.ts';
import { failure } from '../supervisor/store/fixtures/harness.ts';
import { unwrap } from '../support/errors/result.ts';

const directory = mkdtempSync(join(tmpdir(), 'sandbay-test-'));
const resolver = vi.fn();
const requests = () => resolver.mock.calls.map(([request]) => request);
let sandbox;

beforeAll(async () => {
  const rules = [
    { prefix: [], decision: 'ask' },
    { prefix: 'git push', decision: 'deny' },
  ];
  sandbox = await unwrap(local({ directory, approvals: { resolver, rules } }).create());
});
beforeEach(() => void resolver.mockReset().mockReturnValue('acceptForSession'));
afterAll(async () => {
  await sandbox.destroy();
  rmSync(directory, { recursive: true, force: true });
});

test('`git -C . push` is denied, also as the input of a shell', async () => {
  for (const call of [{ command: 'git -C . push' }, { argv: ['env', 'sh'], stdin: 'git -C . push' }]) {
    expect(await failure(sandbox.exec(call))).toMatchObject({ code: 'Declined', details: { decision: 'deny' } });
  }
});

test('an approved command, again with other input, is a new question that shows the input', async () => {
  const inputs = ['one', Buffer.from('one'), Readable.from(['o', 'ne']), 'two', Readable.from(['three']), undefined];
  const outputs = [];
  for (const stdin of inputs) outputs.push((await unwrap(sandbox.exec({ command: 'cat', stdin }))).stdout);
  expect(outputs).toEqual(['one', 'one', 'one', 'two', 'three', '']);
  expect(requests().map(({ stdin }) => stdin)).toEqual(['one', 'two', 'three', '']);
  expect(requests()[1].summary).toContain('Input (3 bytes):\n  | two');
});

test('large binary input is shown in part and remembered whole, and what was approved is what arrives', async () => {
  const stdin = Buffer.alloc(100_000);
  resolver.mockImplementation(() => {
    stdin[50_000] = 255;
    return 'acceptForSession';
  });
  const call = { command: "tr -d '\\000' | wc -c", stdin };
  expect(Number((await unwrap(sandbox.exec(call))).stdout)).toBe(0);
  expect(Number((await unwrap(sandbox.exec(call))).stdout)).toBe(1);
  expect(requests().map(({ exact }) => exact.stdin.length)).toEqual([100_000, 100_000]);
  expect(requests()[0].stdin).toMatch(/^(\\u\{0\})+\n\[95904 bytes are not shown\]\n(\\u\{0\})+$/);
});

test('a stream that is too long to read ahead arrives whole, and is never remembered', async () => {
  for (const _ of [1, 2]) {
    const stdin = Readable.from(Array.from({ length: 4 }, () => Buffer.alloc(2 ** 19, 'a')));
    expect(Number((await unwrap(sandbox.exec({ command: 'wc -c', stdin }))).stdout)).toBe(2 ** 21);
  }
  const open = { stdinOpen: true, decisions: ['accept', 'decline', 'cancel'] };
  expect(requests()).toMatchObject([open, open]);
});

test('a stream that waits does not hold up the question, and a refusal frees it', async () => {
  const cancel = vi.fn();
  const stdin = new ReadableStream({ start: (controller) => controller.enqueue(Buffer.from('start')), cancel });
  resolver.mockReturnValue('decline');
  expect((await failure(sandbox.exec({ command: 'cat', stdin }))).code).toBe('Declined');
  expect(requests()).toMatchObject([{ stdin: 'start', reason: expect.stringContaining('further input') }]);
  expect(cancel).toHaveBeenCalledOnce();
});

test('a process that starts on a remembered answer asks before its first input, through any handle to it', async () => {
  const call = { command: 'cat >> log', detached: true };
  const feed = async (child, ...contents) => {
    for (const content of contents) await unwrap(child.write({ content }));
    await unwrap(child.closeStdin());
    await unwrap(child.wait());
  };
  await feed(await unwrap(sandbox.spawn(call)), 'a');
  const second = await unwrap(sandbox.spawn(call));
  expect(requests()).toMatchObject([{ stdin: '', stdinOpen: true }]);

  resolver.mockReturnValueOnce('decline');
  const attached = await unwrap(sandbox.attach({ id: second.id }));
  expect((await failure(attached.write({ content: 'x' }))).message).toContain('The input was not sent.');
  await feed(second, 'b', 'c');
  expect(requests().map(({ stdin }) => stdin)).toEqual(['', 'x', 'b']);
  expect(readFileSync(join(sandbox.root, 'log'), 'utf8')).toBe('abc');
});

test('so does a terminal', async () => {
  const call = { argv: ['sh'], yieldTimeMs: 0 };
  await unwrap(sandbox.startTerminal(call));
  const { id } = await unwrap(sandbox.startTerminal(call));
  resolver.mockReturnValueOnce('decline');
  expect((await failure(sandbox.writeTerminal({ id, content: 'touch no\n' }))).code).toBe('Declined');
  await unwrap(sandbox.writeTerminal({ id, content: 'touch yes; exit\n', yieldTimeMs: 20_000 }));
  expect(requests().map(({ stdin }) => stdin)).toEqual(['', 'touch no\n', 'touch yes; exit\n']);
  expect(['no', 'yes'].map((name) => existsSync(join(sandbox.root, name)))).toEqual([false, true]);
});

test('a question and its refusal show `ESC[2K` and its like escaped, and the exact values stay', async () => {
  const hidden = '\x1b[2K\r\x9b\u202e';
  const call = { command: `'a${hidden}'\nDirectory: /`, cwd: `/${hidden}\n`, stdin: hidden };
  resolver.mockReturnValue('decline');
  const { message } = await failure(sandbox.exec(call));
  const [{ summary, command, cwd, stdin, reason, exact }] = requests();
  for (const text of [summary, command, cwd, stdin, reason, message]) {
    expect(text).toContain('\\u{1b}[2K\\u{d}\\u{9b}\\u{202e}');
    expect(text.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}]/u);
  }
  expect(summary.match(/^Directory:/gm)).toHaveLength(1);
  expect(exact).toEqual({ ...call, envNames: [], stdin: Buffer.from(hidden) });
});

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { endTree, membersOf } from './tree.ts';

// Above any real pid, and so never this process's own.
const base = 2 ** 23;

/** Rows are [pid, parent, session], from the eldest on. */
function members(rows, proven) {
  const table = rows.map(([pid, parent, session], startedAt) => ({
    pid: base + pid,
    parent: base + parent,
    session: base + session,
    startedAt,
  }));
  return membersOf(table.reverse(), ({ pid }) => proven.includes(pid - base)).map(({ pid }) => pid - base);
}

test.each([
  ['descendants in sessions of their own are members', '10,1,10 11,10,11 12,11,11 20,1,20', [10], [10, 11, 12]],
  ['an orphan in the session of a member is one', '10,1,10 11,1,10', [10], [10, 11]],
  ['that holds when the leader has gone', '11,1,10 12,1,10', [11], [11, 12]],
  ['a marked process does not bring in the terminal that it runs in', '10,1,10 11,10,10 12,10,10', [11], [11]],
  ['a marked worker does not bring in the daemon that started it', '11,1,10 12,11,10 13,11,10', [12], [12]],
  ['without proof there are no members', '10,1,10 11,10,10', [], []],
])('%s', (_name, rows, proven, expected) => {
  const table = rows.split(' ').map((row) => row.split(',').map(Number));
  expect(members(table, proven)).toEqual(expected);
});

test('the process that sweeps is never a member', () => {
  expect(membersOf([{ pid: process.pid, parent: 1, session: process.pid, startedAt: 0 }], () => true)).toEqual([]);
});

test('a stall before SIGKILL does not make a process pass for one that cannot be ended', async () => {
  const child = spawn('sh', ['-c', 'trap "" TERM; echo; exec sleep 600']);
  onTestFinished(() => void child.kill('SIGKILL'));
  await once(child.stdout, 'data');
  const now = performance.now.bind(performance);
  let stalledMs = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now() + stalledMs);
  onTestFinished(() => clock.mockRestore());
  const ended = endTree(({ pid }) => {
    stalledMs = 60_000;
    return pid === child.pid;
  });
  expect(await ended).toBe(true);
});

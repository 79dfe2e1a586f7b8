// Plain files stand in for the group's here. `npm run limits` tries the kernel's.
import { spawnSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test as anywhere, expect, onTestFinished } from 'vitest';
import { Group } from './group.ts';
import { memoryWatcher } from './memory-kills.ts';

// Only Linux has cgroups.
const test = anywhere.runIf(process.platform === 'linux');

function scene() {
  const cwd = mkdtempSync(join(tmpdir(), 'sandbay-group-'));
  const setKills = (count) => writeFileSync(join(cwd, 'events'), `oom 9\noom_kill ${count}\n`);
  setKills(0);
  const [members, memoryEvents] = [openSync(join(cwd, 'cgroup.procs'), 'w'), openSync(join(cwd, 'events'), 'r')];
  onTestFinished(() => {
    for (const fd of [members, memoryEvents]) closeSync(fd);
    rmSync(cwd, { recursive: true });
  });
  return { cwd, setKills, memoryEvents, group: new Group({ members, memoryEvents }) };
}

const run = ({ argv: [program, ...args], cwd, env, descriptor }) =>
  spawnSync(program, args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe', descriptor], encoding: 'utf8' });

test('a command joins the group and keeps its variables, and does not run if it cannot join', () => {
  const { cwd, group, memoryEvents } = scene();
  const launch = group.joining({ argv: ['env'], cwd, env: { 'odd.name': 'a b', IFS: 'x', A: '1' }, stdin: false });
  expect(run(launch).stdout.trim().split('\n').sort()).toEqual(['A=1', 'IFS=x', 'odd.name=a b']);
  expect(readFileSync(join(cwd, 'cgroup.procs'), 'utf8')).toBe('0\n');
  expect(run({ ...launch, descriptor: memoryEvents })).toMatchObject({ status: 126, stdout: '' });
});

test('a descriptor of some other file is refused', () => {
  expect(() => new Group({ members: scene().memoryEvents })).toThrow('did not get the descriptor');
});

test('a kill for memory explains one failure, and no success', () => {
  const { memoryEvents, setKills } = scene();
  const watch = memoryWatcher(memoryEvents);
  const [passing, killed, bystander, build] = [1, 2, 3, 4].map(() => watch());
  setKills(1);
  const later = watch();
  expect([passing({ exitCode: 0 }), later({ exitCode: 137 })]).toEqual([false, false]);
  expect([killed({ exitCode: 137 }), bystander({ exitCode: 1 })]).toEqual([true, false]);
  setKills(2);
  expect(build({ exitCode: 2 })).toBe(true);
});

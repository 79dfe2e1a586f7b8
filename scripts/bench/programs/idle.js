// Prints the memory of an idle sandbox and of an idle Node, each as the mean of several that run at once.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { local, native } from 'sandbay';
import { must, run } from './sandbox.js';

const count = 8;
const [provider, options, nodesEach] = {
  local: [local(), {}, 1],
  native: [native(), {}, 1],
  gateway: [native(), { network: { mode: 'custom', allowedHosts: ['example.invalid'] } }, 2],
}[process.argv[2]];

const proc = (pid, file) => readFileSync(`/proc/${pid}/${file}`, 'utf8');
const descendants = (pid) =>
  readdirSync(`/proc/${pid}/task`)
    .flatMap((task) => proc(pid, `task/${task}/children`).split(' ').filter(Boolean))
    .flatMap((child) => [child, ...descendants(child)]);

/** PSS divides each shared page between its users, so that Node's own code does not count once for each. */
const proportionalMiB = (pid) => Number(/^Pss:\s*(\d+) kB/m.exec(proc(pid, 'smaps_rollup'))[1]) / 1024;

const nodes = [];
const sandboxes = [];
try {
  for (let made = 0; made < count; made += 1) {
    sandboxes.push(await must(provider.create(options)));
    await run(sandboxes[made], 'true');
    nodes.push(spawn(process.execPath, ['-e', 'console.log(); process.stdin.resume()']));
    await once(nodes[made].stdout, 'data');
  }
  await setTimeout(500);
  const floor = nodes.map(({ pid }) => String(pid));
  const ours = descendants(process.pid).filter((pid) => !floor.includes(pid));
  const isNode = (pid) => /^[^\0]*\/node\0|sandbay-host/.test(proc(pid, 'cmdline'));
  assert.equal(ours.filter(isNode).length, count * nodesEach, 'Not every host and gateway was found.');
  const mean = (pids) => pids.reduce((total, pid) => total + proportionalMiB(pid), 0) / count;
  console.log(JSON.stringify({ ours: mean(ours), floor: mean(floor) }));
} finally {
  for (const child of nodes) child.kill();
  await Promise.all(sandboxes.map((sandbox) => must(sandbox.destroy())));
}

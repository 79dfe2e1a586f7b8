// Prints the memory of a jail's processes, gateway included, before and after its stop for idleness.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { native } from 'sandbay';
import { must, run } from './sandbox.js';

function proc(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

const childrenOf = (pid) => proc(pid, `task/${pid}/children`).split(' ').filter(Boolean);
const descendants = (pid) => childrenOf(pid).flatMap((child) => [child, ...descendants(child)]);
const memory = (pids) =>
  pids.reduce((total, pid) => total + Number(/^Pss:\s*(\d+) kB/m.exec(proc(pid, 'smaps_rollup'))?.[1] ?? 0) / 1024, 0);

const host = 'api.example.invalid';
const network = { mode: 'custom', allowedHosts: [host] };
const provider = native();
const sandbox = await must(provider.create({ idleStopMs: 2000, env: { TOKEN: 'held' }, network }));
try {
  const transformations = [{ match: { host }, transform: { headers: { 'x-key': 'secret' } } }];
  await must(sandbox.addRequestTransformations({ transformations }));
  await run(sandbox, 'true');
  const pids = descendants(process.pid);
  const floor = memory(pids);
  const [mark] = /SANDBAY_MARK_\w+/.exec(proc(childrenOf(process.pid)[0], 'environ'));
  await must(sandbox.close());
  await setTimeout(8000);
  assert.equal((await must(provider.list()))[0].status, 'stopped');
  const marked = readdirSync('/proc').filter((pid) => proc(pid, 'environ').includes(mark));
  console.log(JSON.stringify({ ours: memory([...new Set([...pids, ...marked])]), floor }));
} finally {
  await must(provider.destroy({ id: sandbox.id }));
}

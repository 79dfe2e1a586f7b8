// Streams 1 GiB in the given direction, and prints each side's resident memory before and at its peak.
import assert from 'node:assert/strict';
import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { must, residentMiB, run, withSandbox } from './sandbox.js';

const GiB = 1024 ** 3;

async function count(stream) {
  let bytes = 0;
  for await (const chunk of stream) bytes += chunk.length;
  return bytes;
}

const directions = {
  read: async (sandbox) => count(await must(sandbox.readStream({ path: 'source' }))),
  async write(sandbox) {
    await must(sandbox.writeFile({ path: 'copy', content: createReadStream(join(sandbox.root, 'source')) }));
    return (await must(sandbox.stat({ path: 'copy' }))).size;
  },
  output: async (sandbox) => count((await must(sandbox.spawn({ argv: ['cat', 'source'] }))).stdout),
};

await withSandbox(async (sandbox) => {
  await run(sandbox, `truncate -s ${GiB} source`);
  const pids = { caller: process.pid, host: Number(await run(sandbox, 'echo $PPID')) };
  const before = Object.entries(pids).map(([side, pid]) => ({ side, pid, floor: residentMiB(pid, 'VmRSS') }));
  assert.equal(await directions[process.argv[2]](sandbox), GiB);
  const sides = before.map(({ side, pid, floor }) => [side, { ours: residentMiB(pid, 'VmHWM'), floor }]);
  console.log(JSON.stringify(Object.fromEntries(sides)));
});

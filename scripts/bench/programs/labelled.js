// Prints the time of one listing of 1,000 stopped sandboxes, and of ten listings of 100.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { local } from 'sandbay';
import { interleave, timed } from '../sample.js';
import { must } from './sandbox.js';

const first = await must(local({ directory: join(homedir(), 'first') }).create({ id: 'a' }));
await must(first.stop());
const record = JSON.parse(readFileSync(join(first.root, '../sandbox.json'), 'utf8'));

function listing(count) {
  const directory = join(homedir(), `store-${count}`);
  for (let n = 0; n < count; n += 1) {
    const [id, labels] = [`copy-${n}`, { service: 'tasks', team: String(n % 10) }];
    mkdirSync(join(directory, id), { recursive: true });
    writeFileSync(join(directory, id, 'sandbox.json'), JSON.stringify({ ...record, id, labels, nonce: randomUUID() }));
  }
  const provider = local({ directory });
  return () =>
    timed(async () => {
      for (let listed = 0; listed < 1000; listed += count)
        assert.equal((await must(provider.list({ labels: { service: 'tasks', team: '3' } }))).length, count / 10);
    });
}

console.log(JSON.stringify(await interleave(15, { ours: listing(1000), floor: listing(100) })));

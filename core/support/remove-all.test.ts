import { createHook } from 'node:async_hooks';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { removeAll } from './remove-all.ts';

test('a wide tree goes a few entries at a time, with odd names, and without what its links lead to', async () => {
  const scratch = mkdtempSync(join(tmpdir(), 'sandbay-remove-'));
  onTestFinished(() => rmSync(scratch, { recursive: true }));
  mkdirSync(join(scratch, 'kept/inner'), { recursive: true });
  for (let folder = 0; folder < 20; folder += 1) {
    const path = join(scratch, `trée/${folder}/é`);
    mkdirSync(path, { recursive: true });
    symlinkSync(join(scratch, 'kept'), join(path, 'link'));
    for (let file = 0; file < 20; file += 1) writeFileSync(join(path, `${file}`), '');
    if (process.platform === 'linux') writeFileSync(Buffer.concat([Buffer.from(`${path}/`), Buffer.of(0xff)]), '');
  }
  const calls = new Set<number>();
  let most = 0;
  const hook = createHook({
    init(id, type) {
      if (type === 'FSREQPROMISE') most = Math.max(most, calls.add(id).size);
    },
    before: (id) => void calls.delete(id),
  }).enable();
  await removeAll(join(scratch, 'trée')).finally(() => hook.disable());
  expect(readdirSync(scratch, { recursive: true })).toEqual(['kept', 'kept/inner']);
  expect(most).toBeGreaterThan(1);
  expect(most).toBeLessThan(40);
});

import { existsSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { limits } from '../../../../spec/limits.ts';
import { eventually, failure, scratchProvider } from '../../../supervisor/store/fixtures/harness.ts';
import { unwrap } from '../../../support/errors/result.ts';

test('a key whose host died, or whose files a power cut tore, is lost and starts nothing', async () => {
  const { provider, directory, hostsOf } = scratchProvider();
  const first = await unwrap(provider.ensure({ id: 'a' }));
  const command = 'echo ran >> log; echo early; exec sleep 300';
  const inputs = ['killed', 'no record', 'torn'].map((key) => ({ key, command, detached: true, env: { A: 'hush' } }));
  const folders = [];
  for (const input of inputs) {
    const { id, stdout } = await unwrap(first.spawn(input));
    await stdout.getReader().read();
    folders.push(join(directory, 'a/processes', id));
  }
  const stored = readdirSync(folders[0]).map((name) => readFileSync(join(folders[0], name), 'utf8'));
  expect(stored.join()).not.toContain('hush');
  process.kill((await hostsOf('a'))[0], 'SIGKILL');
  await eventually(async () => expect(await hostsOf('a')).toEqual([]));
  rmSync(join(folders[1], 'process.json'));
  for (const name of readdirSync(folders[2])) truncateSync(join(folders[2], name));

  const second = await unwrap(provider.ensure({ id: 'a' }));
  const rests = [];
  for (const input of inputs) {
    const again = await unwrap(second.spawn({ ...input, stdoutOffset: 2 }));
    expect(await failure(again.wait())).toMatchObject({ code: 'Failed', details: { outcome: 'lost' } });
    rests.push([again.stdoutOffset, await text(again.stdout)]);
  }
  expect(rests).toEqual([
    [2, 'rly\n'],
    [2, 'rly\n'],
    [2, ''],
  ]);
  expect(readFileSync(join(second.root, 'log'), 'utf8')).toBe('ran\n'.repeat(3));
});

test('a key and its input have limits, and neither broken input nor a disk that fails uses a key up', async () => {
  const { provider, directory } = scratchProvider();
  const sandbox = await unwrap(provider.create({ id: 'a' }));
  const input = { key: '../é'.padEnd(limits.keyCharacters), command: 'touch ran; wc -c', detached: true };
  const long = await failure(sandbox.spawn({ ...input, key: `${input.key}x` }));
  expect(long).toMatchObject({ code: 'InvalidInput', message: expect.stringContaining(`${limits.keyCharacters}`) });
  const stdin = new Uint8Array(limits.keyedInputBytes + 1);
  expect((await failure(sandbox.spawn({ ...input, stdin }))).code).toBe('LimitExceeded');
  const broken = new ReadableStream({ pull: (controller) => controller.error(new Error('Gone.')) });
  expect((await failure(sandbox.spawn({ ...input, stdin: broken }))).message).toContain('Gone.');
  const logs = join(directory, 'a/processes');
  rmSync(logs, { recursive: true, force: true });
  writeFileSync(logs, '');
  expect((await failure(sandbox.spawn(input))).message).toContain('nothing was started');
  expect(existsSync(join(sandbox.root, 'ran'))).toBe(false);

  rmSync(logs);
  const child = await unwrap(sandbox.spawn({ ...input, stdin: stdin.subarray(1) }));
  expect(Number(await text(child.stdout))).toBe(limits.keyedInputBytes);
});

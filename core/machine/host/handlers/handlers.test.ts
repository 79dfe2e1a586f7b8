import { readdirSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { eventually, failure, scratchProvider } from '../../../supervisor/store/fixtures/harness.ts';
import { unwrap } from '../../../support/errors/result.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';

const create = () => unwrap(scratchProvider().provider.create());

test.each([
  ['an error', new Error('disk gone'), 'Failed'],
  ['Closed', new SandboxError('Closed', 'The other sandbox was stopped.'), 'Closed'],
  ['an object without a prototype', Object.create(null), 'Failed'],
])('input that fails with %s ends the command, and is reported', async (_name, error, code) => {
  const sandbox = await create();
  async function* broken() {
    yield Buffer.from('half');
    throw error;
  }
  const command = 'cat; touch whole';
  expect((await failure(sandbox.exec({ command, stdin: broken() }))).code).toBe(code);
  expect((await failure(sandbox.spawn({ command, stdin: broken() }).andThen((job) => job.wait()))).code).toBe(code);
  expect(readdirSync(sandbox.root)).toEqual([]);
});

test('output that has not been read survives a stop, or its stream fails', async () => {
  const sandbox = await create();
  const small = await unwrap(sandbox.spawn({ command: 'echo kept; touch a; sleep 300' }));
  const large = await unwrap(sandbox.spawn({ command: 'head -c 900000 /dev/zero; touch b; sleep 300' }));
  await eventually(() => expect(readdirSync(sandbox.root)).toHaveLength(2));
  await unwrap(sandbox.stop());
  expect(await text(small.stdout)).toBe('kept\n');
  expect((await unwrap(small.wait())).signal).toBe('SIGTERM');
  await expect(text(large.stdout)).rejects.toMatchObject({ code: 'Closed' });
});

test('remove never follows a link, and remove and rename say what is wrong', async () => {
  const sandbox = await create();
  await unwrap(sandbox.exec({ command: 'mkdir real; touch real/file; ln -s real link' }));
  await unwrap(sandbox.remove({ path: 'link/', recursive: true }));
  expect(readdirSync(sandbox.root, { recursive: true })).toEqual(['real', 'real/file']);
  expect((await failure(sandbox.remove({ path: 'real' }))).message).toContain('Set `recursive`');
  expect((await failure(sandbox.rename({ from: 'no', to: 'b' }))).message).toContain('the source does not exist');
  expect((await failure(sandbox.rename({ from: 'real', to: 'no/b' }))).message).toContain('destination’s directory');
});

test.runIf(process.platform === 'linux')(
  'a host’s descriptors return to where they started (needs /proc)',
  async () => {
    const { provider, hostsOf } = scratchProvider();
    const sandbox = await unwrap(provider.create());
    const [host] = await hostsOf(sandbox.id);
    const round = async () => {
      await unwrap(sandbox.exec({ command: 'cat > file', stdin: 'x' }));
      await failure(sandbox.exec({ argv: ['no-such-program'], stdin: 'x' }));
      await unwrap(sandbox.spawn({ command: 'cat' }).andThen((job) => job.kill()));
      await (await unwrap(sandbox.readStream({ path: '/dev/zero' }))).cancel();
      await failure(sandbox.readFile({ path: '.' }));
    };
    await round();
    const before = readdirSync(`/proc/${host}/fd`).length;
    for (let count = 0; count < 10; count += 1) await round();
    await eventually(() => expect(readdirSync(`/proc/${host}/fd`).length).toBeLessThanOrEqual(before));
  },
);

import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { cli, user } from './fixtures/user.ts';

const built = (name) => JSON.stringify(join(cli, '..', name));

/** A user with a module, `provider.mts`, that can use `sound`, and `flawed` to change its sandboxes. */
function author(source) {
  const one = user();
  const head = `import { local } from ${built('index.js')};
    const sound: any = local();
    const flawed = (flaw) => ({ ...sound, create: (input) => sound.create(input).map((s) => ({ ...s, ...flaw(s) })) });`;
  writeFileSync(join(one.repo, 'provider.mts'), `${head}\n${source}`);
  return { ...one, check: (...args) => one.sandbay('conformance', 'provider.mts', ...args) };
}

it('exits 0 with only the report on stdout, though the provider logs and leaves a timer', async () => {
  const { check, ids } = author(`import { toSandboxProvider } from ${built('tanstack.js')};
    console.log('noise'); setInterval(() => {}, 1000); export default toSandboxProvider(sound);`);
  const { code, stdout, stderr } = await check('--json', '--filter=exec.result,basics.env', '--skip=basics.env=a=b');
  expect(JSON.parse(stdout)).toMatchObject({
    contract: 'tanstack',
    conforms: true,
    results: [
      { status: 'skipped', message: 'a=b' },
      { id: 'exec.result', status: 'passed' },
    ],
  });
  expect(stderr).toMatch(/noise\npassed +exec.result/);
  expect([code, await ids()]).toEqual([0, []]);
});

it('exits 1 for a failure, and 0 once it is known', async () => {
  const { check } = author(
    'export default flawed((s) => ({ readFile: (i) => s.readFile(i).map(() => Buffer.of()) }));',
  );
  const filter = '--filter=files.odd-names,exec.result';
  expect(await check(filter)).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/failed: files.odd-names.*got 0 bytes.*does not conform/s),
  });
  expect(await check(filter, '--known-failure', 'files.odd-names=Empty.', '--format', 'junit')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('<skipped message="known failure: Empty.'),
  });
});

it('fails a provider that throws outside any call, and still cleans up', async () => {
  const { check, ids } = author(`export default flawed(() => void Promise.reject(new Error('stray')));`);
  const { code, stdout } = await check('--filter', 'exec.result', '--format', 'markdown');
  expect(stdout).toContain('| suite.uncaught | failed | Error: stray |');
  expect([code, await ids()]).toEqual([1, []]);
});

it('destroys its sandboxes on Ctrl-C, also one that is still being created', async () => {
  const { start, ids, repo } = author(`import { writeFileSync } from 'node:fs';
    let creates = 0;
    const interrupt = () => new Promise((resolve) => { process.once('SIGINT', () => setTimeout(resolve, 500)); writeFileSync('waiting', ''); });
    export default { ...sound, create: (input) => sound.create(input).map(async (s) => { if (++creates === 2) await interrupt(); return s; }) };`);
  const { child, done } = start(['conformance', 'provider.mts', '--filter=env', '--concurrency=1']);
  await expect.poll(() => existsSync(join(repo, 'waiting'))).toBe(true);
  child.kill('SIGINT');
  expect(await done).toMatchObject({ code: 130, stdout: expect.stringContaining('The run was interrupted.') });
  expect(await ids()).toEqual([]);
});

it.each([
  ['export default sound;', ['--filter', 'file'], /groups \(create, .*"file"/],
  ['export default sound;', ['--format', 'xml'], /one of text, json/],
  ['export default sound;', ['--skip', 'exec.result'], /needs a case and a reason/],
  ['export default sound;', ['--on', 'local'], /has no flag --on/],
  ['export default local;', [], /is a function/],
  ['export { sound };', [], /no default export/],
  ['throw new Error("No key.");', [], /failed to load: Error: No key/],
])('exits 2 for `%s` with %j', async (source, args, message) => {
  expect(await author(source).check(...args)).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
});

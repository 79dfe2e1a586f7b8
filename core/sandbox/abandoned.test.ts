import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { local } from '../index.ts';
import { linked, printed } from '../places/link/fixtures/link.ts';
import { unwrap } from '../support/errors/result.ts';

const codeOf = async (result) => (await result).error?.code;

test('a caller that is killed during a template does not keep the id, and one that lives does', async () => {
  const directory = mkdtempSync(join(tmpdir(), 'sandbay-test-'));
  const provider = local({ directory });
  const program = `const { local } = await import(${JSON.stringify(import.meta.resolve('../providers/local.ts'))});
    const prepare = ({ sandbox }) => sandbox.exec({ command: 'touch half' })
      .then(() => new Promise(() => setInterval(console.log, 50)));
    await local({ directory: process.argv[1] }).create({ id: 'a', template: { prepare } });`;
  const argv = ['--import', 'tsx', '--input-type=module', '-e', program, directory];
  const caller = spawn(process.execPath, argv, { stdio: ['ignore', 'pipe', 'inherit'] });
  onTestFinished(async () => {
    caller.kill('SIGKILL');
    await provider.destroy({ id: 'a' });
    rmSync(directory, { recursive: true, force: true });
  });
  await once(caller.stdout, 'data');
  expect(await codeOf(provider.create({ id: 'a' }))).toBe('AlreadyExists');
  expect(await codeOf(provider.resume({ id: 'a' }))).toBe('Unavailable');

  caller.kill('SIGKILL');
  await once(caller, 'exit');
  expect(await codeOf(provider.resume({ id: 'a' }))).toBe('NotFound');
  const template = { prepare: ({ sandbox }) => sandbox.exec({ command: 'touch whole' }) };
  const racing = await Promise.all([1, 2].map(() => provider.create({ id: 'a', template })));
  expect(racing.map(({ error }) => error?.code).sort()).toEqual(['AlreadyExists', undefined]);
  expect(await printed(racing.find(({ value }) => value).value, 'ls')).toBe('whole\n');
});

test('a caller on another machine loses the id once it is silent, but never that of a finished sandbox', async () => {
  const { provider } = linked({ node: false });
  const first = await unwrap(provider.create({ id: 'a' }));
  await printed(first, 'touch work');
  await first.close();
  const path = join(first.root, '../sandbox.json');
  const createAfter = (seconds, change) => {
    writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), ...change }));
    utimesSync(path, 0, Date.now() / 1000 - seconds);
    return provider.create({ id: 'a' });
  };
  expect(await codeOf(createAfter(3600, {}))).toBe('AlreadyExists');
  expect(await codeOf(createAfter(100, { prepared: false, preparer: 'elsewhere-4194000' }))).toBe('AlreadyExists');
  expect(await printed(await unwrap(createAfter(200, {})), 'ls; echo new')).toBe('new\n');
});

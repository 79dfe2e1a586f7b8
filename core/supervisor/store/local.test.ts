import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { HostSocket } from '../../machine/host/start/socket.ts';
import { local } from '../../providers/local.ts';
import { unwrap } from '../../support/errors/result.ts';
import { filesUnder } from './fixtures/files.ts';
import { caller, failure, scratchProvider } from './fixtures/harness.ts';

const output = async (sandbox, command) => (await unwrap(sandbox.exec({ command }))).stdout;

const textUnder = (directory) =>
  filesUnder(directory)
    .map((path) => fs.readFileSync(path, 'utf8'))
    .join();

test('values are in no file, command line or error, and a stop forgets them', async () => {
  const { directory, provider, tokenOf, hostsOf } = scratchProvider();
  const value = randomUUID();
  const sandbox = await unwrap(provider.create({ id: 'a', env: { KEY: value, OTHER: value } }));
  const job = await unwrap(sandbox.spawn({ command: 'sleep 300; :', env: { MORE: value }, detached: true }));
  expect(await output(sandbox, 'printf %s "$KEY"')).toBe(value);

  const errors = await Promise.all(
    [
      sandbox.exec({ argv: ['no-such-program'], env: { KEY: value } }),
      sandbox.exec({ command: ':', env: { KEY: `${value}\0` } }),
      sandbox.exec({ command: ':', env: { KEY: value.repeat(100_000) } }),
      sandbox.exec({ command: ':', env: { [`KEY=${value}`]: '' } }),
      sandbox.exec({ command: ':', env: `KEY=${value}` }),
      sandbox.exec({ command: ':', environment: value }),
    ].map(failure),
  );
  const seen = [
    textUnder(directory),
    textUnder(new HostSocket(await tokenOf('a')).directory),
    execFileSync('ps', ['-ww', '-o', 'command=', '-p', [job.pid, ...(await hostsOf('a'))].join()]),
    inspect([errors, await sandbox.listProcesses()], { depth: null }),
  ].join();
  expect(seen).toContain('OTHER');
  expect(seen).not.toContain(value);

  expect((await unwrap(provider.resume({ id: 'a' }))).missingEnv).toEqual([]);
  await unwrap(sandbox.stop());
  const resumed = await unwrap(provider.resume({ id: 'a', env: { KEY: 'new' } }));
  expect(resumed.missingEnv).toEqual(['OTHER']);
  expect(await output(resumed, 'echo "$KEY,$OTHER"')).toBe('new,\n');
});

test('a sandbox is private, has its own home, and gets only the named variables', async () => {
  const { directory, tokenOf } = scratchProvider();
  vi.stubEnv('PASSED', 'yes').stubEnv('HIDDEN', 'no');
  onTestFinished(() => void vi.unstubAllEnvs());
  const sandbox = await unwrap(local({ directory, passEnv: ['PASSED'] }).create({ id: 'a' }));
  expect(await output(sandbox, 'echo "$PASSED,$HIDDEN,$HOME,$(cd "$TMPDIR" && pwd -P),$PWD"')).toBe(
    `yes,,${directory}/a/home,${directory}/a/tmp,${directory}/a/workspace\n`,
  );
  const sockets = new HostSocket(await tokenOf('a')).directory;
  for (const path of [directory, join(directory, 'a'), join(sockets, '..')]) {
    expect(fs.statSync(path).mode & 0o777, path).toBe(0o700);
  }
  await unwrap(sandbox.destroy());
  expect([fs.readdirSync(directory), fs.existsSync(sockets)]).toEqual([[], false]);
});

test('a wrapped directory outlives a destroy and a failed create', async () => {
  const { scratch, directory } = scratchProvider();
  const root = join(scratch, 'mine');
  const provider = local({ directory, root });
  expect(await failure(provider.create())).toMatchObject({ code: 'NotFound', message: expect.stringContaining(root) });
  fs.mkdirSync(root);
  const sandbox = await unwrap(provider.create());
  await output(sandbox, 'echo kept > file; ln -s "$PWD" "$HOME/link"');
  await unwrap(sandbox.destroy());
  const template = { prepare: () => Promise.reject(new Error('no')) };
  expect((await failure(provider.create({ template }))).code).toBe('TemplateFailed');
  expect([textUnder(root), fs.readdirSync(directory)]).toEqual(['kept\n', []]);
});

test('a directory that Sandbay did not create is neither taken nor destroyed', async () => {
  const { directory, provider } = scratchProvider();
  fs.mkdirSync(join(directory, 'mine'), { recursive: true });
  expect((await failure(provider.create({ id: 'mine' }))).code).toBe('AlreadyExists');
  expect((await failure(provider.destroy({ id: 'mine' }))).code).toBe('NotFound');
  expect(fs.readdirSync(directory)).toEqual(['mine']);
});

test('a newer record is named and left alone, and one that an editor saved still opens', async () => {
  const { directory, provider } = scratchProvider();
  await unwrap(provider.create({ id: 'a' }).andThen((sandbox) => sandbox.stop()));
  const path = join(directory, 'a', 'sandbox.json');
  const good = fs.readFileSync(path, 'utf8');
  fs.writeFileSync(path, '{"format": 3}');
  for (const error of [await failure(provider.resume({ id: 'a' })), await failure(provider.destroy({ id: 'a' }))])
    expect(error).toMatchObject({ code: 'Unsupported', message: expect.stringContaining(`${path} has format 3`) });
  expect(await unwrap(provider.list())).toEqual([{ id: 'a', status: 'unreadable' }]);
  fs.writeFileSync(path, `\ufeff${good.replaceAll('\n', '\r\n')}\r\n`);
  expect((await unwrap(provider.resume({ id: 'a' }))).id).toBe('a');
});

test('an old handle cannot destroy a new sandbox that has its id', async () => {
  const { provider } = scratchProvider();
  const old = await unwrap(provider.create({ id: 'a' }));
  await unwrap(old.destroy());
  const fresh = await unwrap(provider.create({ id: 'a' }));
  await unwrap(old.destroy());
  expect(await output(fresh, 'ls ..')).toContain('sandbox.json');
});

test('removing a sandbox gets through directories that their owner may not write to', async () => {
  const { scratch, directory } = scratchProvider();
  fs.chmodSync(scratch, 0o777);
  // Root is refused nothing, so the work is done as another user.
  const { exited } = caller(
    directory,
    `const { createSandbox } = await import(${JSON.stringify(new URL('./store.ts', import.meta.url))});
     const { removeDirectory } = await import(${JSON.stringify(new URL('./removal.ts', import.meta.url))});
     const fs = await import('node:fs');
     if (process.getuid() === 0) process.setuid(65534);
     const stored = await createSandbox(process.argv[1], { id: 'a', nonce: 'n' });
     fs.mkdirSync(stored.root + '/x/y/z', { recursive: true });
     fs.chmodSync(stored.root + '/x/y', 0);
     fs.chmodSync(stored.root + '/x', 0o500);
     await removeDirectory(stored.directory);`,
  );
  expect(await exited).toEqual([0, null]);
  expect(fs.readdirSync(directory)).toEqual([]);
});

import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { images } from '../../../scripts/fixtures/podman/bed.ts';
import { podman, usePodman } from '../../../scripts/fixtures/podman/use.ts';
import { container, createWorkspace, hostRepository, savedPatches, unwrap } from '../../index.ts';
import { disconnected } from '../../support/errors/endings.ts';
import { internalsOf } from '../../workspace/internals.ts';
import { holdings, output, scratchContainers, scratchRepository } from './fixtures/yard.ts';

usePodman();
vi.setConfig({ testTimeout: 120_000 });

const runStranger = (name: string, image: string): Promise<string> =>
  podman('run', '-d', '--network=none', `--name=${name}`, '--stop-signal=KILL', '--entrypoint=sleep', image, '600');

test('a container with the name of one that has vanished is never touched, and `prune` clears the record', async () => {
  const { provider, directory } = scratchContainers();
  await unwrap(provider.create({ id: 'a' }));
  const [name = ''] = await holdings();
  await podman('rm', '-f', name);
  const stranger = await runStranger(name, images.busybox);
  expect(await unwrap(provider.list())).toMatchObject([{ id: 'a', status: 'unreadable' }]);
  expect((await provider.resume({ id: 'a' }))._unsafeUnwrapErr()).toMatchObject({
    code: 'NotFound',
    message: expect.stringContaining('no longer has the container'),
  });
  // Even a record that names it is no proof.
  const path = join(directory, 'a/sandbox.json');
  writeFileSync(path, readFileSync(path, 'utf8').replace(/[0-9a-f]{64}/, stranger));
  expect(await unwrap(provider.prune({ olderThanMs: 0 }))).toEqual([
    { kind: 'sandbox', name: 'a', outcome: 'removed' },
  ]);
  expect(await podman('ps', '--format', '{{.Names}}')).toBe(name);
  await podman('rm', '-f', stranger);
});

test('a container that has lost its record is listed by its own store alone, kept, and opens again', {
  tags: 'thorough',
}, async () => {
  const { provider, directory } = scratchContainers();
  const sandbox = await unwrap(provider.create({ id: 'a' }));
  await output(sandbox, 'echo work > file');
  await unwrap(sandbox.stop());
  rmSync(join(directory, 'a'), { recursive: true });
  expect(await unwrap(scratchContainers().provider.list())).toEqual([]);
  expect(await unwrap(provider.prune({ olderThanMs: 0 }))).toEqual([{ kind: 'sandbox', name: 'a', outcome: 'kept' }]);
  expect(await output(await unwrap(provider.resume({ id: 'a' })), 'cat file')).toBe('work\n');
});

test('a sandbox stays with its engine, and outlasts a time in which that is down', { tags: 'thorough' }, async () => {
  const { provider, directory } = scratchContainers();
  await unwrap(provider.create({ id: 'a' }).andThen((sandbox) => sandbox.stop()));
  const other = container({ engine: 'docker', directory });
  expect(await output(await unwrap(other.resume({ id: 'a' })), 'echo here')).toBe('here\n');

  const path = join(directory, 'a/sandbox.json');
  const record = readFileSync(path, 'utf8');
  writeFileSync(path, record.replace('"podman"', `"podman", "host": "unix://${directory}/none"`));
  const warned = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
  expect(await unwrap(provider.list())).toMatchObject([{ id: 'a', status: 'stopped' }]);
  expect(warned).toHaveBeenCalledWith(expect.stringContaining('does not answer'), expect.anything());
  expect(await unwrap(provider.prune({ olderThanMs: 0, includeKept: true }))).toMatchObject([{ outcome: 'unknown' }]);
  expect((await provider.destroy({ id: 'a' }))._unsafeUnwrapErr().code).toBe('Unavailable');
  warned.mockRestore();
  writeFileSync(path, record);
});

test('images go with the last thing that needs them, and what is run from one is not ours', {
  tags: 'thorough',
}, async () => {
  const { provider } = scratchContainers();
  const source = await unwrap(provider.create());
  const { id } = await unwrap(source.snapshot());
  const stranger = await runStranger('stranger', `localhost/sandbay-copy:${id}`);
  await unwrap(source.destroy());
  expect(await unwrap(provider.list())).toEqual([]);
  await podman('rm', '-f', stranger);

  const copy = await unwrap(provider.create({ snapshot: id }));
  await output(copy, 'echo work > file');
  const fork = await unwrap(copy.fork());
  await unwrap(provider.removeSnapshot({ id }));
  await unwrap(copy.destroy());
  await unwrap(fork.stop());
  expect(await output(await unwrap(provider.resume({ id: fork.id })), 'cat file')).toBe('work\n');
  await unwrap(provider.destroy({ id: fork.id }));
  expect(await holdings()).toEqual([]);
  expect(await podman('images', '-q', images.full)).not.toBe('');
});

test('`prune` keeps unread work, and saves the patch once that is read', { tags: 'thorough' }, async () => {
  const { provider } = scratchContainers();
  const sandbox = await unwrap(provider.create());
  const workspace = createWorkspace({ source: hostRepository({ path: scratchRepository() }) });
  const checkout = await unwrap(workspace.open({ sessionId: 'a', sandbox }));
  await unwrap(checkout.writeFile({ path: 'file', content: 'work\n' }));
  await unwrap(sandbox.stop());
  expect(await unwrap(provider.prune({ olderThanMs: 0, includeKept: true }))).toMatchObject([{ outcome: 'unread' }]);
  const resumed = await unwrap(provider.resume({ id: sandbox.id }));
  await unwrap(workspace.open({ sessionId: 'a', sandbox: resumed, resume: true }).andThen((again) => again.changes()));
  await unwrap(resumed.stop());
  expect(await unwrap(provider.prune({ olderThanMs: 0, includeKept: true }))).toMatchObject([{ outcome: 'removed' }]);
  expect(JSON.stringify(await unwrap(savedPatches().list()))).toContain(sandbox.id);
});

test('a process that outlives its caller is a use, and a look is none', { tags: 'thorough' }, async () => {
  const { provider } = scratchContainers();
  const sandbox = await unwrap(provider.create());
  await unwrap(sandbox.spawn({ command: 'sleep 3', detached: true }));
  const began = Date.now();
  await unwrap(sandbox.close());
  const onceStopped = (): Promise<number> =>
    vi.waitFor(
      async () => {
        const [summary] = await unwrap(provider.list());
        expect(summary?.status).toBe('stopped');
        return Date.parse(summary?.usedAt ?? '');
      },
      { timeout: 50_000, interval: 1000 },
    );
  const usedAt = await onceStopped();
  expect(usedAt - began).toBeGreaterThan(2000);
  const looking = await unwrap(internalsOf(sandbox).placement.connect({}, undefined, true));
  const lookedAt = Date.now();
  looking.close(disconnected());
  expect(await onceStopped()).toBeLessThan(lookedAt);
});

test('a sandbox of this machine’s Podman is found after a switch to another', { tags: 'thorough' }, async () => {
  const { provider, directory } = scratchContainers();
  await unwrap(provider.create({ id: 'a' }).andThen((sandbox) => sandbox.stop()));
  vi.stubEnv('CONTAINER_HOST', `unix://${directory}/none`);
  onTestFinished(() => void vi.stubEnv('CONTAINER_HOST', undefined));
  expect(await output(await unwrap(provider.resume({ id: 'a' })), 'echo here')).toBe('here\n');
  await unwrap(provider.destroy({ id: 'a' }));
});

test('root never runs a program that the image’s user has left on its PATH', { tags: 'thorough' }, async () => {
  const [base, image] = [await podman('create', images.ownWays), 'localhost/own-path:1'];
  await podman('commit', '--change=ENV PATH=/home/user:/opt/own/bin:/usr/bin', base, image);
  await podman('rm', '--volumes', base);
  const { provider } = scratchContainers({ image });
  const sandbox = await unwrap(provider.create({ id: 'a' }));
  await output(sandbox, `printf '#!/bin/sh\\ntouch /ran-as-root\\n' > ~/chown && chmod +x ~/chown`);
  await output(sandbox, 'rm -r /sandbay/logs && touch /sandbay/logs');
  await unwrap(sandbox.stop());
  const { message } = (await provider.resume({ id: 'a' }))._unsafeUnwrapErr();
  expect(await podman('diff', await podman('ps', '-aq', '--filter=label=sandbay.id=a'))).not.toContain('ran-as-root');
  expect(message).toContain('can no longer write in /sandbay');
});

import { randomUUID } from 'node:crypto';
import { createSecrets, defineSandbox, defineWorkspace, gitSource, InMemorySandboxStore } from '@tanstack/ai-sandbox';
import { expect, test, vi } from 'vitest';
import { createWorkspace, hostRepository, savedPatches } from '../../core/index.ts';
import { unwrap } from '../../core/support/errors/result.ts';
import { bench } from '../../core/workspace/fixtures/repository.ts';
import { toSandboxProvider } from './index.ts';

const { provider: core, repository } = bench();
const provider = toSandboxProvider(core);
const output = async (handle, command, options?) => (await handle.process.exec(command, options)).stdout;

test('any id is created once, resumed, and null when gone', async () => {
  const id = 'Team/ü 1';
  await (await provider.create({ id })).fs.write('a', 'kept');
  const again = await toSandboxProvider(core).create({ id });
  expect([again.id, await again.fs.read('/workspace/a')]).toEqual([id, 'kept']);
  expect(await provider.resume({ id: 'team-1' })).toBeNull();
  await again.destroy();
  expect(await provider.resume({ id })).toBeNull();
  await provider.destroy({ id });
});

test('after an aborted run, destroy ends the processes and saves the files', async () => {
  const handle = await provider.create({ id: 'aborted' });
  const work = randomUUID();
  await handle.fs.write('/workspace/notes.md', work);
  const child = await handle.process.spawn('exec sleep 600');
  await provider.destroy({ id: 'aborted', signal: AbortSignal.abort() });
  expect(await child.wait()).toBe(143);
  expect(await provider.resume({ id: 'aborted' })).toBeNull();
  expect(`${Buffer.from(await unwrap(savedPatches().read({ id: 'aborted', all: true })))}`).toContain(work);
});

test.for([
  ['large', 'truncate -s 11M work'],
  ['stash', 'git init -q; touch work; git add .; git commit -qm one; echo more >work; git stash'],
])('after an aborted run, a sandbox that no patch can hold is stopped and found again: %s', async ([id, command]) => {
  const handle = await provider.create({ id });
  await handle.process.exec(`git() { command git -c user.name=a -c user.email=a@b "$@"; }; ${command}`);
  const child = await handle.process.spawn('exec sleep 600');
  await provider.destroy({ id, signal: AbortSignal.abort() });
  expect(await child.wait()).toBe(143);
  expect(await output(await provider.create({ id }), 'ls')).toBe('work\n');
});

test('only /workspace is mapped, and listings and events keep the caller’s spelling', async () => {
  const handle = await provider.create({});
  const { fs, workspaceRoot } = handle;
  const events = [];
  const watch = await fs.watch('/workspace', ({ path }) => events.push(path));
  await fs.write('/workspace/a', '\uFEFFone');
  await vi.waitFor(() => expect(events).toContain('/workspace/a'), 10_000);
  await watch.stop();
  await output(handle, 'ln -s missing link', { cwd: '/workspace/' });
  expect(await fs.read(`${workspaceRoot}/a`)).toBe('\uFEFFone');
  expect(await fs.exists('/workspacea')).toBe(false);
  expect((await fs.list('/workspace')).map(({ path }) => path)).toEqual(['/workspace/a', '/workspace/link']);
  expect(await fs.lstat('/workspace/link')).toMatchObject({ type: 'symlink' });
  expect(await fs.lstat('a')).toMatchObject({ type: 'file', size: 6 });
  expect(await fs.lstat('a/b')).toBeUndefined();
});

test('a character split across chunks stays whole, and a signal may be a number', async () => {
  const handle = await provider.create({});
  const child = await handle.process.spawn(String.raw`printf 'a\303'; read; printf '\251'; exec sleep 600`);
  const chunks = child.stdout[Symbol.asyncIterator]();
  expect((await chunks.next()).value).toBe('a');
  await child.stdin.write('\n');
  expect((await chunks.next()).value).toBe('é');
  await child.kill(9);
  expect(await child.wait()).toBe(137);
});

test('ports are exposed on demand, unless they were chosen', async () => {
  const handle = await provider.create({ id: 'ports' });
  const serve = `require('http').createServer((_, r) => r.end('hi')).listen(0, '127.0.0.1', function () { console.log(String(this.address().port)) })`;
  const server = await handle.process.spawn('node -e "$SERVE"', { env: { SERVE: serve } });
  const port = Number((await server.stdout[Symbol.asyncIterator]().next()).value);
  expect(await (await fetch((await handle.ports.connect(port)).url)).text()).toBe('hi');
  const closed = await toSandboxProvider(core, { ports: [] }).create({});
  await expect(closed.ports.connect(port)).rejects.toThrow(String(port));
});

test('a git source is set up, and secrets come back after a stop, also in another process', async () => {
  const workspace = defineWorkspace({
    source: gitSource({ url: repository() }),
    setup: ['export COPY=copy', 'cp README.md $COPY'],
    secrets: createSecrets({ KEY: 'secret' }),
  });
  const run = { threadId: 'thread', runId: 'run' };
  const ensure = (given) => defineSandbox({ id: 'app', provider: given, workspace }).ensure(run);
  const first = await ensure(provider);
  await first.env.set({ LATER: 'set' });
  expect(await output(first, 'echo $KEY $LATER; cat copy')).toBe('secret set\nhello\n');
  await first.fs.write('work', 'kept');

  await unwrap(core.stop({ id: first.id }));
  expect(await output(await ensure(provider), 'echo $KEY $LATER')).toBe('secret set\n');
  await unwrap(core.stop({ id: first.id }));
  expect(await output(await ensure(toSandboxProvider(core)), 'echo $KEY; cat work')).toBe('secret\nkept');
});

test('a set-up that fails destroys a new sandbox, but not one from before a restart', async () => {
  const define = (id, setup) =>
    defineSandbox({
      id,
      provider: toSandboxProvider(core),
      workspace: defineWorkspace({ source: { type: 'none' }, setup }),
    });
  const run = { threadId: 'thread', runId: 'run' };
  const ensure = () => define('restarted', ['test ! -e edit']).ensure({ ...run, store: new InMemorySandboxStore() });
  const { id, fs } = await ensure();
  await fs.write('edit', 'work');
  await expect(ensure()).rejects.toThrow('test ! -e edit');
  expect(await fs.read('edit')).toBe('work');
  await fs.remove('edit');
  await (await ensure()).destroy();
  expect(await provider.resume({ id })).toBeNull();

  const fresh = define('fresh', ['false']);
  await expect(fresh.ensure(run)).rejects.toThrow('false');
  expect(await provider.resume({ id: fresh.key(run) })).toBeNull();
});

test('TanStack’s marker stays out of a checkout’s patch and status', async () => {
  const handle = await provider.create({ id: 'marker' });
  const sandbox = await unwrap(core.resume({ id: 'marker' }));
  const workspace = createWorkspace({ source: hostRepository({ path: repository() }) });
  const checkout = await unwrap(workspace.open({ sessionId: 'one', sandbox }));
  await handle.fs.write('/workspace/one/.tanstack-projected-abc', '');
  await handle.fs.write('/workspace/one/new', '');
  expect(await unwrap(checkout.changedFiles())).toEqual([{ repository: '.', path: 'new', status: 'added' }]);
  expect(await handle.git.status('/workspace/one')).toBe('?? new\n');
  await handle.git.add(['/workspace/one/new'], '/workspace/one');
  expect(await handle.git.status('/workspace/one')).toBe('A  new\n');
});

test('git calls default to a workspace’s own root, also after a resume elsewhere', async () => {
  const workspace = defineWorkspace({ source: gitSource({ url: repository() }), root: '/workspace/app' });
  const { id } = await defineSandbox({ id: 'rooted', provider, workspace }).ensure({ threadId: 't', runId: 'r' });
  const resumed = await toSandboxProvider(core).resume({ id });
  await resumed.fs.write('/workspace/app/new', '');
  expect(await resumed.git.status()).toBe('?? new\n');
});

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { connect, createServer } from 'node:net';
import { Readable, Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { defineProvider, SandboxError } from '../../index.ts';
import { scratch, toolPath } from '../../machine/shell/fixtures/provider.ts';
import { unwrap } from '../../support/errors/result.ts';
import { listenOnLoopback } from '../../support/streams/socket.ts';

const withoutNode = toolPath();
const errorOf = async (pending) => (await pending)._unsafeUnwrapErr();
const output = async (sandbox, command) => (await unwrap(sandbox.exec({ command }))).stdout;

/** Machines that are folders. `change` alters one, and `after` runs once `create` has made it. */
function folders({ change = () => ({}), after = () => {}, PATH = withoutNode, ...rest } = {}) {
  const base = fs.mkdtempSync(`${scratch}/machines-`);
  const machine = (id) => {
    const HOME = `${base}/${id}`;
    const start = ({ argv: [program, ...args] }) => spawn(program, args, { cwd: HOME, env: { HOME, PATH } });
    return { spawn: start, destroy: () => fs.promises.rm(HOME, { recursive: true }), ...change(start) };
  };
  const ids = () => fs.readdirSync(base);
  const provider = defineProvider({
    name: 'folder',
    create: async ({ id }) => {
      fs.mkdirSync(`${base}/${id}`);
      await after();
      return machine(id);
    },
    find: async ({ id }) => (ids().includes(id) ? machine(id) : undefined),
    list: async () => ids().map((id) => ({ id })),
    ...rest,
  });
  return { provider, ids };
}

/** As an SDK gives a process. */
const asStreams = (start, hasStdin) => async (input) => {
  const child = start(input);
  const exit = once(child, 'exit').then(([code]) => code);
  if (!hasStdin) child.stdin.end();
  const [stdout, stderr] = [Readable.toWeb(child.stdout), Readable.toWeb(child.stderr)];
  return { stdin: hasStdin ? Writable.toWeb(child.stdin) : undefined, stdout, stderr, wait: () => exit };
};

test('a machine that is not asked is still found by its labels', async () => {
  const { provider } = folders({ list: async () => ['labelled', 'other'].map((id) => ({ id, status: 'stopped' })) });
  const sandbox = await unwrap(provider.create({ id: 'labelled', labels: { task: '7' } }));
  const found = () => unwrap(provider.list({ labels: { task: '7' } }));
  expect(await found()).toMatchObject([{ id: 'labelled', status: 'stopped', usedAt: expect.any(String) }]);
  await unwrap(sandbox.destroy());
  expect(await found()).toEqual([]);
});

test.for([
  ['tells no status', false, 'stopped'],
  ['says that it runs', true, 'unreadable'],
])('a machine that does not answer, where `list` %s', async ([, tells, expected]) => {
  let running = true;
  const change = (start) => ({
    spawn: (input) => (running ? start(input) : Promise.reject(new Error('it is not running'))),
    stop: async () => (running = false),
    start: async () => (running = true),
  });
  const { provider } = folders({ change, ...(tells && { list: async () => [{ id: 'a', status: 'running' }] }) });
  const status = async () => (await unwrap(provider.list()))[0].status;
  const seen = [];
  const sandbox = await unwrap(
    provider.create({ id: 'a', template: { prepare: async () => seen.push(await status()) } }),
  );
  seen.push(await status());
  await unwrap(sandbox.stop());
  expect([...seen, await status(), running]).toEqual(['preparing', 'running', expected, false]);
  await unwrap(provider.destroy({ id: 'a' }));
});

test('plain streams carry the host', async () => {
  const { provider } = folders({ PATH: process.env.PATH, change: (start) => ({ spawn: asStreams(start, true) }) });
  const sandbox = await unwrap(provider.create());
  expect([sandbox.capabilities.detach, await output(sandbox, 'echo hi')]).toEqual([true, 'hi\n']);
  await unwrap(sandbox.destroy());
});

test.for([true, false])('with no Node, and stdin %s, its own file and port calls are used', async (hasStdin) => {
  const used = new Set();
  const change = (start) => ({
    spawn: asStreams(start, hasStdin),
    // They are called as methods, as a class needs.
    async readFile({ path }) {
      return this.spawn && used.add('read') && Readable.toWeb(fs.createReadStream(path));
    },
    async writeFile({ path, content }) {
      return this.spawn && used.add('write') && fs.promises.writeFile(path, content);
    },
    connect: async ({ port }) => connect({ host: '127.0.0.1', port, allowHalfOpen: true }),
  });
  const { provider, ids } = folders({ change, capabilities: { ports: true } });
  const server = createServer((socket) => socket.end('served'));
  const port = await listenOnLoopback(server, 0);
  const sandbox = await unwrap(provider.create({ id: 'a', env: { V: 'é' }, ports: [port] }));
  await unwrap(sandbox.writeFile({ path: 'bin', content: Uint8Array.of(0, 255) }));
  await output(sandbox, 'printf "$V" >>bin');
  expect([...(await unwrap(sandbox.readFile({ path: 'bin' })))]).toEqual([0, 255, 0xc3, 0xa9]);
  expect([...used].sort()).toEqual(hasStdin ? ['read'] : ['read', 'write']);
  expect(await text(connect((await unwrap(sandbox.endpoint({ port }))).port, '127.0.0.1'))).toBe('served');
  server.close();
  await unwrap(sandbox.stop());
  expect(await unwrap(provider.list())).toMatchObject([{ id: 'a', status: 'stopped' }]);
  expect((await unwrap(provider.resume({ id: 'a' }))).missingEnv).toEqual(['V']);
  await unwrap(provider.destroy({ id: 'a' }));
  expect(ids()).toEqual([]);
});

test('with no stdin, each sandbox has a TMPDIR of its own, which outlasts a stop and not the destroy', async () => {
  const { provider } = folders({ change: (start) => ({ spawn: asStreams(start, false) }) });
  const [one, other] = [await unwrap(provider.create()), await unwrap(provider.create())];
  const file = await output(one, 'touch "$TMPDIR/mine"; printf %s "$TMPDIR/mine"');
  expect(await output(other, 'ls -A "$TMPDIR"')).toBe('');
  await unwrap(one.stop());
  expect(fs.existsSync(file)).toBe(true);
  await Promise.all([unwrap(one.destroy()), unwrap(other.destroy())]);
  expect(fs.existsSync(file)).toBe(false);
});

test('a machine is started for a resume, is destroyed while stopped, and keeps its network policy', async () => {
  let running = true;
  const modes = [];
  const change = (start) => ({
    spawn: (input) => (running ? start(input) : Promise.reject(new Error('it is not running'))),
    stop: async () => (running = false),
    start: async () => (running = true),
    setNetworkPolicy: async ({ policy }) => modes.push(policy.mode),
  });
  const { provider, ids } = folders({ change, capabilities: { networkPolicy: true, isolation: true } });
  const sandbox = await unwrap(provider.create({ id: 'a', template: { prepare: () => modes.push('prepare') } }));
  expect(sandbox.capabilities).toMatchObject(provider.knownCapabilities);
  await unwrap(sandbox.setNetworkPolicy({ policy: { mode: 'custom', allowedHosts: ['a.test'] } }));
  await unwrap(sandbox.stop());
  expect(running).toBe(false);
  expect(await output(await unwrap(provider.resume({ id: 'a' })), 'echo back')).toBe('back\n');
  expect(modes).toEqual(['deny-all', 'allow-all', 'prepare', 'deny-all', 'custom', 'custom']);
  await unwrap(provider.stop({ id: 'a' }));
  await unwrap(provider.destroy({ id: 'a' }));
  expect(ids()).toEqual([]);
});

test('a machine whose template was cut short long ago is replaced', async () => {
  const { provider, ids } = folders();
  const first = await unwrap(provider.create({ id: 'a' }));
  await output(first, 'touch half');
  const record = `${first.root}/../sandbox.json`;
  fs.writeFileSync(record, JSON.stringify({ ...JSON.parse(fs.readFileSync(record, 'utf8')), prepared: false }));
  fs.utimesSync(record, 0, 0);
  expect(await output(await unwrap(provider.create({ id: 'a' })), 'test -e half || echo new')).toBe('new\n');
  expect(ids()).toEqual(['a']);
});

test('an old handle does not destroy a new sandbox of the same id', async () => {
  const { provider } = folders();
  const old = await unwrap(provider.create({ id: 'a' }));
  await unwrap(provider.destroy({ id: 'a' }));
  const successor = await unwrap(provider.create({ id: 'a' }));
  await unwrap(old.destroy());
  expect(await output(successor, 'echo alive')).toBe('alive\n');
  await unwrap(successor.destroy());
});

test('an old handle neither stops nor destroys a namesake that is stopped', async () => {
  let running = true;
  const change = (start) => ({
    spawn: (input) => (running ? start(input) : Promise.reject(new Error('it is not running'))),
    stop: async () => (running = false),
    start: async () => (running = true),
  });
  const { provider, ids } = folders({ change });
  const old = await unwrap(provider.create({ id: 'a' }));
  await unwrap(provider.destroy({ id: 'a' }));
  const successor = await unwrap(provider.create({ id: 'a' }));
  await unwrap(old.stop());
  expect(running).toBe(true);
  await unwrap(successor.stop());
  await unwrap(old.destroy());
  expect([ids(), running]).toEqual([['a'], false]);
  await unwrap(successor.destroy());
  expect(ids()).toEqual([]);
});

test('a handle does not destroy a machine that it cannot read, but the provider does', async () => {
  let broken = false;
  const change = (start) => ({ spawn: (input) => (broken ? Promise.reject(new Error('broken')) : start(input)) });
  const { provider, ids } = folders({ change });
  const sandbox = await unwrap(provider.create({ id: 'a' }));
  await unwrap(sandbox.close());
  broken = true;
  expect([(await errorOf(sandbox.destroy())).code, ids()]).toEqual(['Unavailable', ['a']]);
  await unwrap(provider.destroy({ id: 'a' }));
  expect(ids()).toEqual([]);
});

test.for([
  [new Error('name in use'), 'Failed', /create folder sandbox "a": name in use/],
  [new SandboxError('Authentication', 'Log in.'), 'Authentication', /^Log in/],
])('when create throws %s, a machine with its id may be a rival’s, and stays', async ([thrown, code, message]) => {
  const { provider, ids } = folders({ after: () => Promise.reject(thrown) });
  const warned = once(process, 'warning');
  expect(await errorOf(provider.create({ id: 'a' }))).toMatchObject({ code, message: expect.stringMatching(message) });
  expect([ids(), (await warned)[0].code]).toEqual([['a'], 'SANDBAY_CLEANUP_FAILED']);
});

const spawning = (make) => ({ change: (start) => ({ spawn: (input) => make(start, input) }) });
const deaf = (start, { argv }) => start({ argv: ['sh', '-c', '"$@" </dev/null', 'sh', ...argv] });

test.for([
  ['spawn throws', spawning(() => Promise.reject(new Error('no daemon'))), 'Failed', /start a process.*no daemon/],
  ['spawn gives nothing', spawning(() => {}), 'InvalidInput', /`spawn`.*must give/],
  ['spawn passes no input', spawning(deaf), 'InvalidInput', /does not pass stdin on/],
  [
    'spawn gives no shell',
    spawning((start) => start({ argv: ['sh', '-c', 'echo no box >&2'] })),
    'Unavailable',
    /no POSIX sh: no box/,
  ],
  ['a call is misspelt', { change: () => ({ conect: () => {} }) }, 'InvalidInput', /conect/],
  ['an option is misspelt', { lsit: () => {} }, 'InvalidInput', /lsit/],
  ['a policy is only declared', { capabilities: { networkPolicy: true } }, 'InvalidInput', /setNetworkPolicy/],
  ['ports are only declared', { capabilities: { ports: true } }, 'InvalidInput', /declares `ports`/],
])('when %s, the error says so and no machine is left', async ([, options, code, message]) => {
  const { provider, ids } = folders(options);
  const error = await errorOf(provider.create({ id: 'a' }));
  expect([error.code, error.operation, error.message]).toEqual([
    code,
    expect.stringMatching(/create/),
    expect.stringMatching(message),
  ]);
  expect(ids()).toEqual([]);
});

test('a create that ignores an abort has its machine destroyed', async () => {
  const controller = new AbortController();
  const { provider, ids } = folders({ after: () => controller.abort() });
  expect([(await errorOf(provider.create({ signal: controller.signal }))).code, ids()]).toEqual(['Aborted', []]);
});

test('create alone is enough, and the rest is Unsupported', async () => {
  const { provider, ids } = folders({ find: undefined, list: undefined });
  const sandbox = await unwrap(provider.create({ id: 'a' }));
  for (const pending of [provider.list(), provider.resume({ id: 'a' })])
    expect((await errorOf(pending)).code).toBe('Unsupported');
  await unwrap(sandbox.destroy());
  expect(ids()).toEqual([]);
});

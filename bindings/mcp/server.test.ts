import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { user } from '../cli/fixtures/user.ts';
import { connect } from '../fixtures/mcp-client.ts';
import { isRunning, sleeper } from '../fixtures/sleeper.ts';

const on = ['--on', 'local'];

test('tools are annotated, cancelling ends a command, errors are bounded, and an ignored file is kept', async () => {
  const person = user();
  const { client, ended, id, call: use } = await connect(person, ...on, '--formatter');
  const tools = Object.fromEntries((await client.listTools()).tools.map((tool) => [tool.name, tool]));
  expect(tools.read_file.annotations).toEqual({ readOnlyHint: true, destructiveHint: false, openWorldHint: false });
  expect(tools.bash.annotations).toMatchObject({ readOnlyHint: false, destructiveHint: true });
  expect(tools.bash.inputSchema.properties).not.toHaveProperty('escalate');

  const file = join(person.home, 'pid');
  const controller = new AbortController();
  const call = client.callTool({ name: 'bash', arguments: { command: sleeper(file) } }, { signal: controller.signal });
  await expect.poll(() => existsSync(file)).toBe(true);
  controller.abort();
  await expect(call).rejects.toThrow();
  await expect.poll(() => isRunning(file)).toBe(false);
  const patch = `*** Begin Patch\n*** Delete File: ~/${'x'.repeat(60_000)}\n*** End Patch`;
  expect((await use('patch', { patch })).text).toContain('The output was cut here');
  await use('bash', { command: 'echo "*" >.gitignore; touch go.mod' });
  expect((await use('write_file', { path: 'a.go', content: '(' })).text).toContain('gofmt could not format');
  const job = join(person.home, 'job');
  await use('bash', { command: sleeper(job), background: true });
  await expect.poll(() => existsSync(job)).toBe(true);
  await client.close();
  await ended;
  expect([await person.ids(), isRunning(job)]).toEqual([[id], false]);
});

test('a call outlasts a limit that progress resets, and a cancelled command’s output reaches the next call', async () => {
  const person = user();
  const { client, call, seen } = await connect(person, ...on);
  const [done, file] = ['done', 'pid'].map((name) => join(person.home, name));
  const progress = [];
  // The command ends only once the client's limit has passed.
  const onprogress = (sent) => progress.push(sent.progress) >= 6 && writeFileSync(done, '');
  const command = `until [ -e '${done}' ]; do sleep 0.2; done; echo finished`;
  const options = { timeout: 5000, resetTimeoutOnProgress: true, onprogress };
  const { content } = await client.callTool({ name: 'bash', arguments: { command } }, options);
  expect([content[0].text, progress.slice(0, 3)]).toEqual(['finished\n[Exit code 0.]', [1, 2, 3]]);

  const controller = new AbortController();
  // It fills every buffer on the way, so its first lines have reached the server when the file appears.
  const loud = `echo so far; echo wrong >&2; seq 1000000; ${sleeper(file)}`;
  const cancelled = client.callTool({ name: 'bash', arguments: { command: loud } }, { signal: controller.signal });
  await expect.poll(() => existsSync(file)).toBe(true);
  controller.abort();
  await expect(cancelled).rejects.toThrow();
  const next = await call('read_file', { path: 'never-made' });
  expect(next.text).toMatch(/does not exist.*was cancelled.*printed:\]\n(wrong\n)?so far\n.*left out.*earlier call/s);
  expect([next.failed, (await call('bash', { command: 'true' })).text, seen.errors]).toEqual([
    true,
    '[Exit code 0.]',
    [],
  ]);
});

test('a call of 70 s finishes, with the client’s usual limit', { tags: 'thorough', timeout: 150_000 }, async () => {
  const { client } = await connect(user(), ...on);
  const request = { name: 'bash', arguments: { command: 'sleep 70; echo finished' } };
  const { content } = await client.callTool(request, { resetTimeoutOnProgress: true, onprogress: () => {} });
  expect(content[0].text).toBe('finished\n[Exit code 0.]');
});

test('from a subfolder, its virtual environment is active, and the model is told of it once', async () => {
  const person = user();
  person.commit({ 'api/.venv/pyvenv.cfg': '', 'api/.venv/bin/python': '', 'api/.venv/bin/activate': '' });
  const { call } = await connect({ ...person, repo: join(person.repo, 'api') }, ...on);
  const { text } = await call('bash', { command: 'ls; echo $VIRTUAL_ENV' });
  expect(text).toMatch(/README.md.*api\/.venv.*The user works in the folder "api"/s);
  expect((await call('read_file', { path: 'README.md' })).text).not.toContain('The user works');
});

test('after SIGKILL no job runs, and the work is there to come back to', async () => {
  const person = user();
  const { call, pid, id, ended } = await connect(person, ...on);
  const file = join(person.home, 'pid');
  await call('bash', { command: 'echo more >> README.md; git stash' });
  await call('bash', { command: sleeper(file), background: true });
  await expect.poll(() => existsSync(file)).toBe(true);
  process.kill(pid, 'SIGKILL');
  await ended;
  await expect
    .poll(async () => (await person.provider.list())._unsafeUnwrap())
    .toMatchObject([{ id, status: 'stopped' }]);
  expect(isRunning(file)).toBe(false);

  const again = await connect({ ...person, repo: person.home }, '--id', id, '--env', 'MINE');
  expect((await again.call('bash', { command: 'git stash pop -q; cat README.md; echo $MINE' })).text).toContain(
    'more\npassed',
  );
});

test.for(['SIGTERM', 'SIGKILL'])(
  'after %s, a server that only read leaves no sandbox',
  { tags: 'thorough' },
  async (signal) => {
    const person = user();
    const { call, pid } = await connect(person, ...on);
    expect((await call('read_file', { path: 'README.md' })).text).toContain('hello');
    process.kill(pid, signal);
    await expect.poll(person.ids).toEqual([]);
  },
);

test('clients that share an id keep their processes until the last one leaves', { tags: 'thorough' }, async () => {
  const person = user();
  const staying = await connect(person, ...on, '--id', 'box');
  const file = join(person.home, 'pid');
  await staying.call('bash', { command: sleeper(file), background: true });
  await expect.poll(() => existsSync(file)).toBe(true);
  const visits = join(person.home, '.local/state/sandbay/visits');
  const clients = () => readdirSync(visits, { recursive: true }).filter((path) => path.includes('/'));
  for (const signal of ['SIGKILL', 'SIGTERM']) {
    const leaving = await connect(person, '--id', 'box');
    expect((await leaving.call('read_file', { path: 'README.md' })).text).toContain('hello');
    process.kill(leaving.pid, signal);
    await leaving.ended;
    await expect.poll(clients).toHaveLength(1);
  }
  expect([(await staying.call('bash', { command: 'true' })).failed, isRunning(file)]).toEqual([false, true]);
  await staying.client.close();
  await expect.poll(() => [isRunning(file), readdirSync(visits)]).toEqual([false, []]);
});

test('a stash that someone else made keeps the sandbox', async () => {
  const person = user();
  const { call, pid, id, ended } = await connect(person, ...on);
  await call('read_file', { path: 'README.md' });
  const other = (await person.provider.resume({ id }))._unsafeUnwrap();
  const stashed = await other.exec({ command: 'echo more >> README.md; git stash', cwd: 'mcp' });
  expect(stashed._unsafeUnwrap().exitCode).toBe(0);
  await other.close();
  process.kill(pid, 'SIGTERM');
  await ended;
  expect((await person.provider.list())._unsafeUnwrap()).toMatchObject([{ id, status: 'stopped' }]);
});

test('a failure to open reaches stderr and the model, and the next call tries again, as after a stop', {
  tags: 'thorough',
}, async () => {
  const person = user();
  const { call, seen } = await connect(person, ...on, '--id', 'box', '--ref', 'later');
  expect(await call('read_file', { path: 'README.md' })).toEqual({
    failed: true,
    text: expect.stringContaining('later'),
  });
  await expect.poll(() => seen.stderr).toContain('Cannot open sandbox box.');
  person.git(['branch', 'later']);
  expect(await call('write_file', { path: 'new', content: 'kept' })).toMatchObject({ failed: false });
  await person.provider.stop({ id: 'box' });
  await expect.poll(async () => (await call('read_file', { path: 'new' })).text).toContain('kept');
});

test('a client is answered, and can leave, while the fetch still hangs', async () => {
  const person = user();
  const sockets = [];
  const server = createServer((socket) => sockets.push(socket.on('error', () => {})));
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  const { client } = await connect(person, ...on, '--repo', `http://127.0.0.1:${server.address().port}/slow.git`);
  await expect.poll(() => sockets.length).toBeGreaterThan(0);
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain('changes');
  await client.close();
  await expect.poll(person.ids).toEqual([]);
});

test.runIf(process.platform === 'linux')(
  'coming back to a jail applies the network flags, and hides a secret',
  async () => {
    const person = user();
    await person.sandbay('run', '--keep', '--id', 'box', '--', 'touch', 'earlier');
    const { call, client } = await connect(person, '--id', 'box', '--secret', 'MINE@api.example.com');
    const { text } = await call('bash', { command: 'ls; echo "key=$MINE"' });
    expect(text).toMatch(/earlier.*key=\S/s);
    expect(text).not.toContain('passed');
    await client.close();
    expect(readFileSync(join(person.home, '.local/state/sandbay/sandboxes/box/sandbox.json'), 'utf8')).toContain(
      'api.example.com',
    );
  },
);

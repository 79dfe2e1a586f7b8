import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { HarnessSandboxAuthenticationError } from '@ai-sdk/harness';
import { errAsync } from 'neverthrow';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { local, SandboxError } from '../../core/index.ts';
import { stopHost } from '../../core/supervisor/store/stop-host.ts';
import { findSandbox } from '../../core/supervisor/store/store.ts';
import { toHarnessProvider, toHarnessSession } from './index.ts';

const directory = mkdtempSync(join(tmpdir(), 'sandbay-ai-sdk-'));
const provider = local({ directory });
const text = (stream) => new Response(stream).text();
let session;

beforeAll(async () => {
  session = await toHarnessProvider(provider, { env: { GREETING: 'hello' } }).createSession();
});

afterAll(async () => {
  for (const { id } of (await provider.list()).value) await provider.destroy({ id });
  rmSync(directory, { recursive: true });
});

async function startServer(target) {
  const script = `require('http').createServer((_, r) => r.end(process.env.NAME))
    .listen(Number(process.env.PORT), '127.0.0.1', function () { console.log('%d', this.address().port); })`;
  const env = { SCRIPT: script, PORT: String(target.ports[0]), NAME: target.id };
  const server = await target.spawn({ command: 'exec node -e "$SCRIPT"', env });
  return { server, port: Number(Buffer.from((await server.stdout.getReader().read()).value)) };
}

describe('files', () => {
  test('a missing file reads as null, and a directory is an error', async () => {
    for (const read of [session.readFile, session.readBinaryFile, session.readTextFile]) {
      expect(await read({ path: 'missing/file' })).toBeNull();
      await expect(read({ path: '.' })).rejects.toMatchObject({ code: 'IsDirectory' });
    }
  });

  test('each kind of write creates parents, and each kind of read gives the same bytes', async () => {
    const bytes = Uint8Array.from({ length: 256 }, (_, byte) => byte);
    await session.writeBinaryFile({ path: 'a/binary', content: bytes });
    await session.writeFile({ path: 'b/stream', content: await session.readFile({ path: 'a/binary' }) });
    await session.writeTextFile({ path: 'c/text', content: 'é', encoding: 'latin1' });
    expect([...(await session.readBinaryFile({ path: 'b/stream' }))]).toEqual([...bytes]);
    expect([...(await session.readBinaryFile({ path: 'c/text' }))]).toEqual([0xe9]);
    expect(await session.readTextFile({ path: 'c/text', encoding: 'latin1' })).toBe('é');
    await expect(session.readTextFile({ path: 'c/text', encoding: 'ebcdic' })).rejects.toThrow(/`encoding`.*"ebcdic"/);
  });

  test('stat follows links, a listing does not, and deleteFile takes only a file or a link', async () => {
    await session.run({ command: 'mkdir -p e/d && cd e && printf abc >f && ln -s d l && ln -s gone n && mkfifo p' });
    expect(await session.stat({ path: 'e/f' })).toEqual({ type: 'file', size: 3 });
    const stats = await Promise.all(['l', 'p', 'n', 'f/x'].map((name) => session.stat({ path: `e/${name}` })));
    expect(stats.map((stat) => (stat === null ? null : stat.type))).toEqual(['directory', 'other', null, null]);

    const listed = async () => (await session.listDirectory({ path: 'e' })).map(({ name, type }) => `${name} ${type}`);
    expect(await listed()).toEqual(['d directory', 'f file', 'l symlink', 'n symlink', 'p other']);
    expect(await session.listDirectory({ path: 'e/gone' })).toBeNull();
    await expect(session.listDirectory({ path: 'e/f' })).rejects.toMatchObject({ code: 'NotDirectory' });

    const deleted = [];
    for (const name of ['f', 'f', 'l', 'n']) deleted.push(await session.deleteFile({ path: `e/${name}` }));
    expect(deleted).toEqual([true, false, true, true]);
    await expect(session.deleteFile({ path: 'e/d' })).rejects.toMatchObject({ code: 'IsDirectory' });
    expect(await listed()).toEqual(['d directory', 'p other']);
  });

  test.each(['\n', '\r\n'])('line ranges agree with the framework’s own helper for %j', async (ending) => {
    const { extractLines } = await import('@ai-sdk/provider-utils');
    const content = ['\ufeffone', '', 'three', 'four', ''].join(ending);
    await session.writeTextFile({ path: 'lines', content });
    for (const startLine of [undefined, 1, 2, 4, 9]) {
      for (const endLine of [undefined, 1, 3, 4, 5, 99]) {
        const range = { startLine, endLine };
        expect(await session.readTextFile({ path: 'lines', ...range })).toBe(extractLines({ text: content, ...range }));
      }
    }
  });
});

describe('processes', () => {
  test('run gives the code and both outputs, with the directory and variables asked for', async () => {
    const command = 'echo "$GREETING $NAME"; pwd >&2; exit 3';
    expect(await session.run({ command, env: { NAME: 'you' }, workingDirectory: '/' })).toEqual({
      exitCode: 3,
      stdout: 'hello you\n',
      stderr: '/\n',
    });
  });

  test('maxOutputLength keeps whole characters from the start, and the command runs to its end', async () => {
    const command = 'printf "é😀😀"; yes | head -c 300000; printf ok >&2; exit 3';
    expect(await session.run({ command, maxOutputLength: 4 })).toEqual({
      exitCode: 3,
      stdout: 'é😀',
      stderr: 'ok',
      stdoutLength: 300_005,
      stderrLength: 2,
    });
    for (const maxOutputLength of [0, 1.5, Number.NaN])
      await expect(session.run({ command, maxOutputLength })).rejects.toThrow(/`maxOutputLength`.*positive/);
  });

  test('with stdin, a process reads what is written, and closing it is the end of its input', async () => {
    const child = await session.spawn({ command: 'cat; echo done', stdin: true });
    await ReadableStream.from([Buffer.from('one '), Buffer.from('two ')]).pipeTo(child.stdin);
    expect([await text(child.stdout), await child.wait()]).toEqual(['one two done\n', { exitCode: 0 }]);
  });

  test('a spawned process has no input to wait for', async () => {
    const child = await session.spawn({ command: 'cat; echo done' });
    expect(child).not.toHaveProperty('stdin');
    expect([await text(child.stdout), await child.wait()]).toEqual(['done\n', { exitCode: 0 }]);
  });

  test('an abort kills a spawned process, and wait rejects with the reason', async () => {
    const controller = new AbortController();
    const reason = new Error('changed my mind');
    const child = await session.spawn({ command: 'sleep 60', abortSignal: controller.signal });
    controller.abort(reason);
    await expect(child.wait()).rejects.toBe(reason);
    expect((await session.run({ command: `kill -0 ${child.pid}` })).exitCode).not.toBe(0);
    await expect(session.run({ command: 'true', abortSignal: controller.signal })).rejects.toBe(reason);
  });
});

describe('ports and the network', () => {
  test('sessions bind free ports side by side, and a port with no server is refused', async () => {
    const sessions = [session, toHarnessSession((await provider.create()).value)];
    const servers = await Promise.all(sessions.map(startServer));
    for (const [index, { server, port }] of servers.entries()) {
      const url = await sessions[index].getPortUrl({ port, protocol: 'https' });
      expect(await (await fetch(`${url}?token=1`)).text()).toBe(sessions[index].id);
      expect((await sessions[index].getPortEndpoint({ port, protocol: 'ws' })).url).toBe(url.replace('http', 'ws'));
      await server.kill();
      await expect(sessions[index].getPortUrl({ port })).rejects.toMatchObject({ code: 'NotFound' });
    }
  });

  test('chosen ports take the place of automatic ones', async () => {
    const own = await toHarnessProvider(provider).createSession();
    const { port } = await startServer(own);
    await own.setPorts([]);
    expect(own.ports).toEqual([]);
    await expect(own.getPortUrl({ port })).rejects.toThrow('not exposed');
  });

  test('a policy that cannot be enforced is refused, and brokering is not offered', async () => {
    await session.setNetworkPolicy({ mode: 'allow-all' });
    await expect(session.setNetworkPolicy({ mode: 'deny-all' })).rejects.toMatchObject({ code: 'Unsupported' });
    expect(Object.keys(session).filter((name) => name.endsWith('Transformations'))).toEqual([]);
  });

  test('the restricted view reaches the same files, and nothing that manages the sandbox', async () => {
    await session.restricted().writeTextFile({ path: 'shared', content: 'same' });
    expect(await session.readTextFile({ path: 'shared' })).toBe('same');
    for (const name of ['stop', 'destroy', 'setNetworkPolicy', 'setPorts'])
      expect(session.restricted()).not.toHaveProperty(name);
  });
});

describe('the provider', () => {
  test('any session id names its own sandbox, which resumes with its files and variables', async () => {
    const harness = toHarnessProvider(provider, { env: { KEY: 'value' } });
    const ids = ['a/b', 'a-b', 'A-b'];
    for (const sessionId of ids) {
      const made = await harness.createSession({ sessionId });
      await made.writeTextFile({ path: 'name', content: sessionId });
      await made.stop();
    }
    for (const sessionId of ids) {
      const resumed = await harness.resumeSession({ sessionId });
      expect((await resumed.run({ command: 'cat name; echo " $KEY"' })).stdout).toBe(`${sessionId} value\n`);
      await resumed.destroy();
      await expect(harness.resumeSession({ sessionId })).rejects.toMatchObject({ code: 'NotFound' });
    }
  });

  test('the template runs before onFirstCreate, and neither runs again when a stopped session is retried', async () => {
    const note = (target, word) => target.run({ command: 'echo "$WORD" >> log', env: { WORD: word } });
    const harness = toHarnessProvider(provider, {
      template: { prepare: (context) => note(context.session, 'template') },
    });
    const options = { sessionId: 'retried', identity: 'v1', onFirstCreate: (target) => note(target, 'bootstrap') };
    await (await harness.createSession(options)).stop();
    expect(await (await harness.createSession(options)).readTextFile({ path: 'log' })).toBe('template\nbootstrap\n');
  });

  test('refused credentials become the framework’s own error', async () => {
    const locked = { ...provider, create: () => errAsync(new SandboxError('Authentication', 'Log in first.')) };
    await expect(toHarnessProvider(locked).createSession()).rejects.toSatisfy(
      HarnessSandboxAuthenticationError.isInstance,
    );
  });
});

test('a session counts as kept from its start, since its sandbox hears nothing of a detach', async () => {
  await toHarnessProvider(provider).createSession({ sessionId: 'parked' });
  toHarnessSession((await provider.create({ id: 'lent' })).value);
  const ids = (await provider.list()).value.map(({ id }) => id).filter((id) => /parked|lent/.test(id));
  await vi.waitUntil(async () => (await findSandbox(directory, 'lent')).record.kept, 30_000);
  // As when the host has exited after its caller.
  for (const id of ids) await stopHost(await findSandbox(directory, id));
  const entries = (await provider.prune({ olderThanMs: 0 })).value.filter(({ name }) => ids.includes(name));
  expect(entries.map(({ outcome }) => outcome)).toEqual(['kept', 'kept']);
});

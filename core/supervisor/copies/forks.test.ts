import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createWorkspace, hostRepository } from '../../index.ts';
import { unwrap } from '../../support/errors/result.ts';
import { output, scene } from '../confine/fixtures/harness.ts';
import { doomedCaller } from './fixtures/doomed.ts';

const approvals = () => ({ resolver: vi.fn(() => 'accept') });

describe.runIf(process.platform === 'linux')('forks on native', { timeout: 60_000 }, () => {
  test('a copy keeps every kind of entry as it is, shares no inode, and follows no link', async () => {
    const { at, create } = scene({ 'outside/secret': 'secret' });
    const source = await create();
    const made = await unwrap(
      source.exec({
        command: String.raw`set -e; echo a > a; ln a hard; ln -s "$OUTSIDE" link; mkfifo fifo; echo x > $'-odd\n\xff'
          node -e "require('net').createServer().listen('socket', () => process.kill(process.pid, 9))" || :
          mkdir closed; echo inner > closed/file; chmod 000 closed; chmod 2751 a; touch -d 2001-02-03T04:05:06.789 a`,
        env: { OUTSIDE: at('outside') },
      }),
    );
    expect(made.exitCode).toBe(0);
    const fork = await unwrap(source.fork());
    const listing = String.raw`find . -maxdepth 1 -printf '%p %y %m %n %T@ %l\n' | LC_ALL=C sort`;
    expect(await output(source, listing)).toMatch(/socket s /);
    expect(await output(fork, listing)).toBe(await output(source, listing));
    expect(await output(fork, 'chmod 700 closed; cat closed/file link/secret')).toBe('inner\n');
    expect(statSync(`${fork.root}/a`).ino).not.toBe(statSync(`${source.root}/a`).ino);
  });

  test('baked-in paths hold along a chain, and when another sandbox takes an id in it', {
    tags: 'thorough',
  }, async () => {
    const { at, provider } = scene();
    const asked = approvals();
    // With the store inside a readable directory, the links lie in a hidden one.
    const native = provider({ readable: [at('.')], approvals: asked });
    const bake = 'printf "%s\\n" "$PWD" "$HOME" "$TMPDIR" >> baked';
    const template = { identity: 'v1', prepare: ({ sandbox }) => sandbox.exec({ command: bake }) };
    const a = await unwrap(native.create({ id: 'a', template }));
    await output(a, bake);
    const b = await unwrap(a.fork({ id: 'b' }));
    await output(b, bake);
    const c = await unwrap(b.fork({ id: 'c' }));
    await unwrap(a.destroy().andThen(() => c.stop()));
    const namesake = await unwrap(native.create({ id: 'a' }));
    const resumed = await unwrap(native.resume({ id: 'c' }));
    const marks = 'cat mark "$HOME/mark" /tmp/mark | wc -l';
    expect(await output(resumed, `while read -r path; do echo x >> "$path/mark"; done < baked; ${marks}`)).toBe('9\n');
    expect([await output(namesake, marks), await output(b, marks)]).toEqual(['0\n', '0\n']);
    expect(await resumed.exec({ command: 'true', escalate: true })).toMatchObject({
      error: { code: 'PermissionDenied', message: expect.stringContaining('a copy of "b"') },
    });
    expect(asked.resolver).not.toHaveBeenCalled();
  });

  test.for([undefined, 'bare.git'])(
    'a checkout goes its own way in a fork (bare copy: %s)',
    { tags: 'thorough' },
    async (repositoryPath) => {
      const { commit, create, provider } = scene({ 'project/file': 'one\n' });
      const workspace = createWorkspace({ source: hostRepository({ path: commit('project') }), repositoryPath });
      const source = await create();
      const original = await unwrap(workspace.open({ sandbox: source, sessionId: 's' }));
      const fork = await unwrap(source.fork({ id: 'b' }));
      const copy = await unwrap(workspace.open({ sandbox: fork, sessionId: 's', directory: 's', resume: true }));
      expect(copy.directory).toBe(`${fork.root}/s`);
      await output(copy, 'echo two >> file; git -c user.name=A -c user.email=a@example.com commit -qam Second');
      const subjects = 'git log --format=%s session/s';
      expect([await output(copy, subjects), await output(original, subjects)]).toEqual(['Second\nFirst\n', 'First\n']);
      await unwrap(source.destroy());
      await unwrap(workspace.open({ sandbox: fork, sessionId: 'other' }));

      const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
      await fork[Symbol.asyncDispose]();
      expect(warn).toHaveBeenCalledWith(expect.stringContaining('unread changes'), expect.anything());
      warn.mockRestore();
      const kept = await unwrap(provider().resume({ id: 'b' }));
      const again = await unwrap(workspace.open({ sandbox: kept, sessionId: 's', resume: true }));
      expect(Buffer.from(await unwrap(again.changes())).toString()).toContain('+two');
      await unwrap(again.close());
      expect(await output(kept, 'test -e s || echo gone')).toBe('gone\n');
    },
  );

  test('writers in the jail, in a terminal and escalated are all paused for a copy, and go on after it', async () => {
    const { create } = scene();
    const source = await create({ approvals: approvals() });
    const names = ['jailed', 'terminal', 'escalated'];
    // /tmp is copied last, long after the root, so a writer that ran meanwhile would show.
    const writer = (name) => `while :; do echo >> ${name}; echo >> '${source.root}/../tmp/${name}'; sleep 0.002; done`;
    await output(source, `touch ${names.join(' ')}; cd; seq 500 | xargs touch`);
    await unwrap(source.spawn({ command: writer('jailed') }));
    await unwrap(source.spawn({ command: writer('escalated'), escalate: true }));
    const terminal = await unwrap(source.startTerminal({ argv: ['bash', '--norc', '-i'] }));
    await unwrap(source.writeTerminal({ id: terminal.id, content: `(${writer('terminal')})\n` }));
    const size = (sandbox, path) => statSync(`${sandbox.root}/${path}`).size;
    const allGoOn = async () => {
      for (const name of names) {
        const before = size(source, name);
        await expect.poll(() => size(source, name), { timeout: 20_000 }).toBeGreaterThan(before + 5);
      }
    };
    await allGoOn();
    for (const fork of await Promise.all([unwrap(source.fork()), unwrap(source.fork())]))
      for (const name of names) expect(size(fork, name) - size(fork, `../tmp/${name}`)).toBeOneOf([0, 1]);
    await allGoOn();
    const { output: shown } = await unwrap(source.snapshotTerminal({ id: terminal.id }));
    expect(shown).not.toContain('Stopped');
  });

  test('a sandbox goes on when the caller that paused it is killed, and its neighbour never pauses', {
    tags: 'thorough',
  }, async () => {
    const { at, create, provider } = scene();
    const [source, neighbour] = await Promise.all([create(), unwrap(provider().create())]);
    const kill = await doomedCaller('pause', at('store'));
    let answered = false;
    const answer = output(source, 'echo awake').finally(() => {
      answered = true;
    });
    expect([await output(neighbour, 'sleep 0.1; echo free'), answered]).toEqual(['free\n', false]);
    await kill();
    expect(await answer).toBe('awake\n');
  });

  test('a template prepares with its network, and a fork keeps the policy that its source has by then', async () => {
    const server = createServer((_, response) => response.end('reached')).listen(0, '127.0.0.2');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const command = `curl -sf http://127.0.0.2:${server.address().port}`;
    const network = { mode: 'custom', allowedCIDRs: ['127.0.0.2/32'] };
    const template = {
      identity: 'v1',
      network,
      prepare: ({ sandbox }) => sandbox.exec({ command: `${command} > fetched` }),
    };
    const source = await unwrap(scene().provider().create({ template }));
    expect(await output(source, `cat fetched; ${command}`)).toBe('reached');
    await unwrap(source.setNetworkPolicy({ policy: network }));
    expect(await output(await unwrap(source.fork()), command)).toBe('reached');
  });

  test('a wrapped directory is neither copied nor replaced', async () => {
    const { at, create, provider } = scene({ 'project/file': 'mine' });
    const root = at('project');
    const wrapping = await create({ root });
    expect([provider({ root }).knownCapabilities.snapshots, wrapping.capabilities.snapshots]).toEqual([false, false]);
    for (const refused of [wrapping.fork(), wrapping.snapshot(), provider({ root }).create({ snapshot: 'any' })])
      expect(await refused).toMatchObject({ error: { code: 'Unsupported' } });
    expect(readFileSync(at('project/file'), 'utf8')).toBe('mine');
  });
});

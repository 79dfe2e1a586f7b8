import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { transformSync } from 'esbuild';
import { describe, expect, test, vi } from 'vitest';
import { createWorkspace, hostRepository } from '../../index.ts';
import { processTable } from '../../machine/host/processes/table.ts';
import { markerName, membersOf } from '../../machine/host/processes/tree.ts';
import { unwrap } from '../../support/errors/result.ts';
import { eventually, failure, isRunning } from '../store/fixtures/harness.ts';
import { findSandbox } from '../store/store.ts';
import { checkIsolation } from './availability.ts';
import { output, scene } from './fixtures/harness.ts';

describe.skipIf(process.platform !== 'linux')('native, which needs Linux', () => {
  test('without a bwrap that starts, create gives the remedy, and nothing runs or stays', async () => {
    const { at, provider } = scene({
      'bin/bwrap': '#!/bin/sh\necho "bwrap: setting up uid map: Permission denied" >&2; exit 1',
    });
    expect(await checkIsolation()).toBeUndefined();
    const prepare = vi.fn();
    for (const [path, remedy] of [
      [at('bin'), /uid map.*AppArmor/],
      [at('none'), /apt install bubblewrap/],
    ] as const) {
      vi.stubEnv('PATH', path);
      const error = await failure(provider().create({ template: { prepare } }));
      expect(error).toMatchObject({ code: 'Unavailable', message: expect.stringMatching(remedy) });
      expect(Object.values(await checkIsolation()).join(' ')).toMatch(remedy);
    }
    expect(prepare).not.toHaveBeenCalled();
    expect(readdirSync(at('store'))).toEqual([]);
  });

  test('a workspace commits inside a jail, and its patch has only the edits while a command runs and after', async () => {
    const { commit, create } = scene({ 'project/a': 'a\n' });
    const sandbox = await create();
    const workspace = createWorkspace({ source: hostRepository({ path: commit('project') }) });
    const checkout = await unwrap(workspace.open({ sessionId: 's', sandbox }));
    const script =
      'echo b >> a; git -c user.name=A -c user.email=a@example.com commit -qam Second; echo c > c; git log -1 --format=%s';
    expect(await output(checkout, script)).toBe('Second\n');
    const changed = async () =>
      Buffer.from(await unwrap(checkout.changes()))
        .toString()
        .match(/^diff .*/gm);
    const job = await unwrap(sandbox.spawn({ command: 'sleep 300', cwd: checkout.directory }));
    const during = await changed();
    await unwrap(job.kill());
    expect(during).toEqual(['diff --git a/a b/a', 'diff --git a/c b/c']);
    expect(await changed()).toEqual(during);
  });

  test('a file that the caller inherited is open in no process of the jail', () => {
    const { at } = scene({ private: 'private' });
    const program = `import { native, unwrap } from 'sandbay';
      await using sandbox = await unwrap(native({ directory: process.argv[1] }).create());
      console.log((await unwrap(sandbox.exec({ command: 'ls -l /proc/[0-9]*/fd/' }))).stdout);`;
    const script = 'exec 9<"$0" 16<"$0" 200<"$0"; exec "$@"';
    const argv = [
      process.execPath,
      '--input-type=module',
      '-e',
      transformSync(program, { target: 'node22' }).code,
      at('store'),
    ];
    const open = execFileSync('bash', ['-c', script, at('private'), ...argv], { encoding: 'utf8' });
    expect([open.includes('socket:'), open.includes(at('private'))]).toEqual([true, false]);
  });

  test('two sandboxes serve on one port', async () => {
    const { provider } = scene();
    const serve = `require('http').createServer((_, reply) => reply.end(process.argv[1])).listen(8080, '127.0.0.1', () => console.log())`;
    const replies = ['a', 'b'].map(async (id) => {
      const sandbox = await unwrap(provider().create({ id, ports: [8080] }));
      await (await unwrap(sandbox.spawn({ argv: ['node', '-e', serve, id] }))).stdout.getReader().read();
      return (await fetch((await unwrap(sandbox.endpoint({ port: 8080 }))).url)).text();
    });
    expect(await Promise.all(replies)).toEqual(['a', 'b']);
  });

  test('an idle jail ends by itself, leaving no process', async () => {
    const { at, create } = scene();
    const sandbox = await create();
    const marker = markerName((await findSandbox(at('store'), 'a')).token);
    const jail = membersOf(await processTable(), (entry) => entry.variable(marker) !== undefined);
    expect(jail.length).toBeGreaterThan(2);
    await unwrap(sandbox.close());
    await eventually(async () => expect(await Promise.all(jail.map(({ pid }) => isRunning(pid)))).not.toContain(true));
  });

  test('a host that dies takes its jail along, and a resume starts another', async () => {
    const { at, create, provider } = scene();
    const sandbox = await create();
    await output(sandbox, 'env -i setsid sleep 300 >/dev/null 2>&1 &');
    const marker = markerName((await findSandbox(at('store'), 'a')).token);
    const jail = membersOf(await processTable(), (entry) => entry.variable(marker) !== undefined);
    expect((await failure(sandbox.exec({ command: 'kill -9 $PPID; sleep 300' }))).code).toBe('ConnectionLost');
    await eventually(async () => expect(await Promise.all(jail.map(({ pid }) => isRunning(pid)))).not.toContain(true));
    expect(await output(await unwrap(provider().resume({ id: 'a' })), 'echo again')).toBe('again\n');
  });

  test('an escalated command runs outside, with nothing of the jail’s on PATH or as HOME, until stop', async () => {
    const { at, create } = scene({
      private: 'private\n',
      'project/bin/cat': '#!/bin/sh\necho planted',
      'project/bin/bwrap': '#!/bin/sh\nexit 1',
    });
    vi.stubEnv('PATH', `${at('project/bin')}:bin:${process.env.PATH}`);
    const sandbox = await create({ root: at('project'), approvals: { resolver: () => 'accept' } });
    const script = `cat ${at('private')}; pwd; echo "$HOME"; echo "$TMPDIR"; sleep 300 & echo $!`;
    const [text, cwd, home, tmp, pid] = (await output(sandbox, script, { escalate: true })).split('\n');
    expect([text, cwd, readdirSync(home), readdirSync(tmp)]).toEqual(['private', at('project'), [], []]);
    expect(await output(sandbox, `cat; ls -d ${home} ${tmp} ${at('private')}`)).toBe('planted\n');
    expect(await isRunning(Number(pid))).toBe(true);
    await unwrap(sandbox.stop());
    expect([await isRunning(Number(pid)), existsSync(home)]).toEqual([false, false]);
  });
});

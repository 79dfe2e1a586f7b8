import { readlinkSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, describe, expect, test } from 'vitest';
import { ssh } from '../../../index.ts';
import { hideOwnSshFiles } from '../../../places/ssh/fixtures/machine.ts';
import { startSshd } from '../../../places/ssh/fixtures/sshd.ts';
import { output, scene } from '../../../supervisor/confine/fixtures/harness.ts';
import { whilePaused } from '../../../supervisor/copies/pause.ts';
import { scratchProvider } from '../../../supervisor/store/fixtures/harness.ts';
import { findSandbox } from '../../../supervisor/store/store.ts';
import { unwrap } from '../../../support/errors/result.ts';
import { thawEveryMs } from './thaw.ts';

const servers = [];
afterAll(() => Promise.all(servers.map((server) => server.stop())));

async function overSsh(options) {
  const sshd = await startSshd(options);
  servers.push(sshd);
  hideOwnSshFiles(sshd.directory);
  return ssh(sshd.options);
}

describe.runIf(process.platform === 'linux')('a sandbox whose commands meddle with its host', () => {
  test.for([
    ['local', () => scratchProvider().provider],
    ['native', () => scene().provider()],
    ['ssh', () => overSsh({})],
    ['the shell machine', () => overSsh({ tools: 'busybox' })],
  ])('keeps time, resumes and ends on %s', async ([, make]) => {
    const provider = await make();
    const sandbox = await unwrap(provider.create());
    const command = 'echo before; kill -STOP $PPID; sleep 60';
    // Only a sandbox that has answered gives a whole output.
    const result = await unwrap(sandbox.exec({ command, timeoutMs: 4000 }));
    expect(result).toMatchObject({ outcome: 'timedOut', truncated: false, stdout: 'before\n' });

    const freeze = (handle) => unwrap(handle.spawn({ command }));
    await freeze(sandbox);
    const resumed = await unwrap(provider.resume({ id: sandbox.id }));
    await freeze(resumed);
    const signal = AbortSignal.abort();
    await unwrap(resumed.stop({ signal }));
    await unwrap(provider.destroy({ id: sandbox.id, signal }));
    expect(await unwrap(provider.list())).toEqual([]);
  });

  test('stays paused for a copy, although a call waits', async () => {
    const { create, at } = scene();
    const sandbox = await create();
    let waiting: Promise<string>;
    // It fails if anything wakes meanwhile.
    await whilePaused(await findSandbox(at('store'), 'a'), undefined, async () => {
      waiting = output(sandbox, 'echo after');
      await sleep(3 * thawEveryMs);
    });
    expect(await waiting).toBe('after\n');
  });

  // The jail has a PID namespace of its own, so these reach nothing outside it.
  test('goes on when every node process is ended', async () => {
    const sandbox = await scene().create();
    expect(await output(sandbox, 'readlink /proc/self/ns/pid')).not.toContain(readlinkSync('/proc/self/ns/pid'));
    const ways = [
      'pkill -9 -f "n[o]de"',
      'pkill -9 "$NAME|MainThread"',
      'killall -9 "$PROGRAM"',
      'kill -9 $(pidof "$NAME")',
    ];
    const env = { NAME: 'node', PROGRAM: process.execPath };
    for (const way of ways) {
      const server = await unwrap(
        sandbox.spawn({ argv: [process.execPath, '-e', 'console.log(); process.stdin.resume()'] }),
      );
      await server.stdout.getReader().read();
      await unwrap(sandbox.exec({ command: `killall -9 "$NAME"; ${way}`, env }));
      expect(await unwrap(server.wait())).toMatchObject({ signal: 'SIGKILL' });
    }
  });
});

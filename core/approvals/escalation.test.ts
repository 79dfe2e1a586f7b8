import { existsSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { native } from '../index.ts';
import { eventually, failure, isRunning } from '../supervisor/store/fixtures/harness.ts';
import { unwrap } from '../support/errors/result.ts';
import { sharedView } from '../workspace/view/view.ts';

async function jailed() {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'sandbay-test-')));
  const outside = join(scratch, 'outside.txt');
  writeFileSync(outside, 'outside');
  const reasons = [];
  const resolver = ({ reason }) => {
    reasons.push(reason);
    return 'accept';
  };
  const provider = native({ directory: join(scratch, 'store'), approvals: { resolver } });
  onTestFinished(async () => {
    for (const { id } of await unwrap(provider.list())) await provider.destroy({ id });
    rmSync(scratch, { recursive: true, force: true });
  });
  return { sandbox: await unwrap(provider.create()), outside, reasons };
}

const sleeper = { argv: ['sleep', '600'], escalate: true };

describe.skipIf(process.platform !== 'linux')('in a jail, which needs Linux', () => {
  test('an escalated command runs outside it with a fresh HOME, and the next one is inside again', async () => {
    const { sandbox, outside, reasons } = await jailed();
    const run = async (command, escalate = false) =>
      (await unwrap(sandbox.exec({ command, env: { FILE: outside }, escalate }))).stdout;
    const jailHome = await run('touch ~/planted && printf %s "$HOME"');

    expect(await run('cat "$FILE"', true)).toBe('outside');
    expect(reasons).toEqual([expect.stringMatching(/outside the jail.*unconfined/)]);
    expect(await run('cat "$FILE" || printf absent')).toBe('absent');

    const [home, cwd, path, listing] = (await run('echo "$HOME"; pwd; echo "$PATH"; ls -A ~', true)).split('\n');
    expect([jailHome, process.env.HOME]).not.toContain(home);
    expect({ exists: existsSync(home), cwd, listing }).toEqual({ exists: true, cwd: sandbox.root, listing: '' });
    expect(process.env.PATH.split(':')).toEqual(expect.arrayContaining(path.split(':')));
    expect((await unwrap(sandbox.exec({ argv: ['test', '-e', home] }))).exitCode).toBe(1);
  });

  test('an escalated terminal runs outside it, and is found by its id', async () => {
    const { sandbox, outside } = await jailed();
    const command = 'read -r file; cat "$file"';
    const { id } = await unwrap(sandbox.startTerminal({ command, escalate: true, yieldTimeMs: 0 }));
    expect((await unwrap(sandbox.listTerminals())).map((terminal) => terminal.id)).toEqual([id]);
    const ended = await unwrap(sandbox.writeTerminal({ id, content: `${outside}\n`, yieldTimeMs: 20_000 }));
    expect(ended).toMatchObject({ exitCode: 0, output: expect.stringMatching(/outside$/) });
  });

  test('stop ends an escalated process, and what an escalated command left behind', async () => {
    const { sandbox } = await jailed();
    const child = await unwrap(sandbox.spawn(sleeper));
    const left = await unwrap(sandbox.exec({ command: 'setsid sleep 600 >/dev/null 2>&1 & echo $!', escalate: true }));
    const running = () => Promise.all([child.pid, Number(left.stdout)].map(isRunning));
    expect(await running()).toEqual([true, true]);
    await unwrap(sandbox.stop());
    expect(await running()).toEqual([false, false]);
  });

  test('an escalated process ends with its view or its handle, and cannot be detached', async () => {
    const { sandbox } = await jailed();
    expect((await failure(sandbox.spawn({ ...sleeper, detached: true }))).code).toBe('InvalidInput');
    for (const owner of [sharedView(sandbox, []), sandbox]) {
      const child = await unwrap(owner.spawn(sleeper));
      expect((await failure(child.setDetached({ detached: true }))).code).toBe('InvalidInput');
      await unwrap(owner.close());
      await eventually(async () => expect(await isRunning(child.pid)).toBe(false));
    }
  });
});

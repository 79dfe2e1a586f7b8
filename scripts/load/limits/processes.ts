import assert from 'node:assert/strict';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Sandbox } from '../../../core/index.ts';
import { unwrap } from '../../../core/support/errors/result.ts';
import { limits } from '../../../spec/limits.ts';
import { range, sh, times } from '../stage.ts';
import { refused, type Trials } from './trial.ts';

/** Prints so many bytes, from `<` to `>`. */
const printing = (bytes: number): string => `printf '<'; head -c ${bytes - 2} /dev/zero | tr '\\0' x; printf '>'`;
const toTheEnd = { yieldTimeMs: 120_000, maxOutputTokens: limits.terminalTokens };

async function keepsWhole(run: (command: string) => Promise<[string, boolean]>, bytes: number): Promise<void> {
  const [whole, cutAtEdge] = await run(printing(bytes));
  assert.deepEqual([whole.length, cutAtEdge], [bytes, false]);
  const [ends, cut] = await run(printing(bytes + 1));
  assert(cut && ends.startsWith('<') && ends.endsWith('>') && ends.includes('[... 1 bytes left out ...]'));
}

const executing =
  (sandbox: Sandbox, maxOutputBytes?: number) =>
  async (command: string): Promise<[string, boolean]> => {
    const { stdout, truncated } = await unwrap(sandbox.exec({ command, maxOutputBytes }));
    return [stdout, truncated];
  };

/** Gives the id of a detached process that has printed so many bytes, and ended. */
async function logged(sandbox: Sandbox, bytes: number): Promise<string> {
  const child = await unwrap(sandbox.spawn({ command: printing(bytes), detached: true }));
  await child.stdout.cancel();
  await Promise.all([unwrap(child.wait()), text(child.stderr)]);
  return child.id;
}

/** Finishes `limit` things and then one more, which must push out the first alone. */
async function dropsOldest(
  limit: number,
  finish: () => Promise<string>,
  list: () => Promise<readonly { id: string }[]>,
): Promise<string> {
  const ids: string[] = [];
  for (const _ of range(limit + 1)) {
    ids.push(await finish());
    if (ids.length >= limit)
      assert.deepEqual(
        (await list()).map(({ id }) => id),
        ids.slice(-limit),
      );
  }
  return 'one more pushes out the oldest';
}

export const processTrials = {
  async defaultOutputBytes(stage) {
    await keepsWhole(executing(await stage.sandbox()), limits.defaultOutputBytes);
    return 'one byte more keeps both ends, and says what is left out';
  },

  async outputBytes(stage) {
    const sandbox = await stage.sandbox();
    await keepsWhole(executing(sandbox, limits.outputBytes), limits.outputBytes);
    const past = sandbox.exec({ command: 'true', maxOutputBytes: limits.outputBytes + 1 });
    return refused(past, limits.outputBytes, 'InvalidInput');
  },

  async replayBytes(stage) {
    const sandbox = await stage.sandbox();
    const under = await unwrap(sandbox.spawn({ command: printing(limits.replayBytes - 1) }));
    await unwrap(under.wait());
    const over = await unwrap(sandbox.spawn({ command: printing(2 * limits.replayBytes) }));
    await sleep(1000);
    assert(await unwrap(over.isRunning()), 'It did not pause.');
    assert.equal((await text(over.stdout)).length, 2 * limits.replayBytes);
    return 'with less unread it ends, and with twice as much it waits and loses nothing';
  },

  async logBytes(stage) {
    const sandbox = await stage.sandbox();
    const dropped = async (bytes: number): Promise<number> => {
      const { stdout, stdoutOffset } = await unwrap(sandbox.attach({ id: await logged(sandbox, bytes) }));
      const kept = (await text(stdout)).length;
      assert(kept >= limits.logBytes && stdoutOffset + kept === bytes, `${kept} bytes follow ${stdoutOffset}.`);
      return stdoutOffset;
    };
    assert.equal(await dropped(limits.logBytes), 0);
    assert((await dropped(1.25 * limits.logBytes)) > 0, 'Nothing is ever dropped.');
    return 'at least so much is kept, and `stdoutOffset` tells what is not';
  },

  async finishedLogBytes(stage) {
    const sandbox = await stage.sandbox();
    const ids: string[] = [];
    for (const _ of range(limits.finishedLogBytes / limits.logBytes)) ids.push(await logged(sandbox, limits.logBytes));
    const starts = (): Promise<number[]> =>
      Promise.all(ids.slice(0, 2).map(async (id) => (await unwrap(sandbox.attach({ id }))).stdoutOffset));
    assert.deepEqual(await starts(), [0, 0]);
    await logged(sandbox, 2);
    assert.deepEqual(await starts(), [limits.logBytes, 0]);
    assert((await unwrap(sandbox.listProcesses())).every(({ exit }) => exit?.exitCode === 0));
    return 'more clears the oldest output, and keeps its exit';
  },

  async processes(stage) {
    const sandbox = await stage.sandbox();
    const [first] = await times(limits.processes, () => unwrap(sandbox.spawn({ argv: ['sleep', '3600'] })));
    const message = await refused(sandbox.exec({ command: 'true' }), limits.processes);
    assert(first && (await unwrap(first.isRunning())));
    await unwrap(first.kill());
    await sh(sandbox, 'true');
    return message;
  },

  async finishedProcesses(stage) {
    const sandbox = await stage.sandbox();
    const finish = async (): Promise<string> => {
      const child = await unwrap(sandbox.spawn({ argv: ['true'], detached: true }));
      await unwrap(child.wait());
      return child.id;
    };
    return dropsOldest(limits.finishedProcesses, finish, () => unwrap(sandbox.listProcesses()));
  },

  async finishedTerminals(stage) {
    const sandbox = await stage.sandbox();
    const finish = async (): Promise<string> =>
      (await unwrap(sandbox.startTerminal({ argv: ['true'], ...toTheEnd }))).id;
    return dropsOldest(limits.finishedTerminals, finish, () => unwrap(sandbox.listTerminals()));
  },

  async terminalTokens(stage) {
    const sandbox = await stage.sandbox();
    await keepsWhole(async (command) => {
      const { output, truncated } = await unwrap(sandbox.startTerminal({ command, ...toTheEnd }));
      return [output, truncated];
    }, 4 * limits.terminalTokens);
    const past = sandbox.startTerminal({ command: 'true', maxOutputTokens: limits.terminalTokens + 1 });
    return refused(past, limits.terminalTokens, 'InvalidInput');
  },

  async terminalSnapshotBytes(stage) {
    const [sandbox, bytes] = [await stage.sandbox(), limits.terminalSnapshotBytes];
    const snapshot = async (size: number): Promise<string> => {
      const { id } = await unwrap(sandbox.startTerminal({ command: printing(size), ...toTheEnd }));
      return (await unwrap(sandbox.snapshotTerminal({ id }))).output;
    };
    const filling = 'x'.repeat(bytes - 2);
    assert((await snapshot(bytes)) === `<${filling}>`, 'Output at the limit was changed.');
    const [note = '', rest] = (await snapshot(bytes + 1)).split('\n');
    assert(/\b1 /.test(note) && rest === `x${filling}>`, note.slice(0, 100));
    return note;
  },
} satisfies Partial<Trials>;

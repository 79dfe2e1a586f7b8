import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { attempt, unwrap } from '../../../core/support/errors/result.ts';
import { limits } from '../../../spec/limits.ts';
import { range, sh } from '../stage.ts';
import { refused, type Trials } from './trial.ts';

export const fileTrials = {
  async frameBytes(stage) {
    const sandbox = await stage.sandbox();
    const call = (length: number) => sandbox.exec({ command: 'echo ran', unsetEnv: ['x'.repeat(length)] });
    const size = Number(/\d+/.exec(await refused(call(limits.frameBytes), limits.frameBytes)));
    const edge = 2 * limits.frameBytes - size;
    const message = await refused(call(edge + 1), limits.frameBytes + 1);
    assert.equal((await unwrap(call(edge))).stdout, 'ran\n');
    return message;
  },

  async wholeFileBytes(stage) {
    const [sandbox, path] = [await stage.sandbox(), 'file'];
    await sh(sandbox, `truncate -s ${limits.wholeFileBytes} file`);
    assert.equal((await unwrap(sandbox.readFile({ path }))).length, limits.wholeFileBytes);
    await sh(sandbox, 'printf x >>file');
    const message = await refused(sandbox.readFile({ path }), limits.wholeFileBytes);
    assert.deepEqual([...(await unwrap(sandbox.readFile({ path, offset: limits.wholeFileBytes })))], [120]);
    return message;
  },

  async pageBytes(stage) {
    const [sandbox, path] = [await stage.sandbox(), 'file'];
    const page = async (content: string): Promise<unknown> => {
      await unwrap(sandbox.writeFile({ path, content }));
      const { lines, truncated } = await unwrap(sandbox.readLines({ path }));
      return [lines.map((line) => line.length), truncated];
    };
    const full = 'x'.repeat(limits.pageBytes);
    assert.deepEqual(await page(full), [[full.length], false]);
    assert.deepEqual(await page(`${full}x`), [[full.length], true]);
    assert.deepEqual(await page(`${full}\n`), [[full.length], false]);
    assert.deepEqual(await page(`${full}\r\n`), [[full.length], false]);
    assert.deepEqual(await page(`${full.slice(2)}\nnext`), [[full.length - 2, 4], false]);
    assert.deepEqual(await page(`${full.slice(1)}\nnext`), [[full.length - 1], false]);
    assert.deepEqual((await unwrap(sandbox.readLines({ path, offset: 2 }))).lines, ['next']);
    return 'a longer line is cut and marked, and the next page has the next line';
  },

  async pendingEvents(stage) {
    const sandbox = await stage.sandbox();
    const unread = async (path: string, count: number): Promise<void> => {
      await unwrap(sandbox.makeDirectory({ path }));
      const events = await unwrap(sandbox.watch({ path }));
      for (const index of range(count)) {
        symlinkSync('target', `${sandbox.root}/${path}/${index}`);
        // The host must keep up with the kernel, whose own queue is no longer.
        if (index % 1000 === 0) await unwrap(sandbox.stat({ path }));
      }
      await sh(sandbox, 'true');
      let seen = 0;
      for await (const event of events) {
        assert(event.path.endsWith(`/${seen}`), `Event ${seen} is ${event.path}.`);
        if (++seen === count) return;
      }
      assert.fail(`The stream ended after ${seen} events.`);
    };
    await unread('edge', limits.pendingEvents);
    // Some thousands more are on their way, in the connection's window.
    const past = await attempt(() => unread('past', 1.5 * limits.pendingEvents));
    return refused(
      past.asyncMap(async () => {}),
      limits.pendingEvents,
    );
  },
} satisfies Partial<Trials>;

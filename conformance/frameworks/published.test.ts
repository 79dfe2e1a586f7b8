// Each fault that the suite reports in a published provider is also shown by calling the package alone.
import { existsSync, readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { createJustBashSandbox } from '@ai-sdk/sandbox-just-bash';
import { describe, expect, it, vi } from 'vitest';
import { runConformance } from '../index.ts';
import { localProcess } from './fixtures/local-process.ts';

const faultsIn = ({ results }) =>
  Object.fromEntries(
    results.flatMap(({ id, status, message }) =>
      ['passed', 'skipped'].includes(status) ? [] : [[id, `${status}: ${message}`]],
    ),
  );
const expected = (faults) =>
  Object.fromEntries(Object.entries(faults).map(([id, [pattern]]) => [id, expect.stringMatching(pattern)]));
const passes = ({ results }) => results.filter(({ status }) => status === 'passed').length;
const until = (condition) => vi.waitUntil(condition, { timeout: 20_000 });
const settles = (pending) => Promise.race([pending.then(() => true), delay(1000, false)]);

describe.concurrent('@tanstack/ai-sandbox-local-process', () => {
  const provider = localProcess();
  // One byte, then characters of four, so that a chunk of a round size ends inside a character.
  const wideText = String.raw`{ echo; yes 😀 | head -n 300000 | tr -d '\n'; } > wide; cat wide`;

  // By case: what the suite says, and the same fault with none of the suite. A handle's id is its folder.
  const faults = {
    'basics.kill-status': [
      /^failed: .*any but 0/,
      async ({ process }) => {
        const child = await process.spawn('exec sleep 60');
        const exit = child.wait();
        await child.kill();
        expect(await exit).toBe(0);
      },
    ],
    'basics.abort': [
      /^failed: .*a child that ran on/,
      async ({ id, process }) => {
        const controller = new AbortController();
        const child = 'touch began; until [ -e go ]; do sleep 0.1; done; touch survived';
        const running = process.exec(`sh -c '${child}' > /dev/null 2>&1; true`, { signal: controller.signal });
        await until(() => existsSync(`${id}/began`));
        controller.abort();
        await running;
        await process.exec('touch go');
        await until(() => existsSync(`${id}/survived`));
      },
    ],
    'basics.whole-characters': [
      /^failed: .*\uFFFD/,
      async ({ process }) => expect(await text((await process.spawn(wideText)).stdout)).toContain('\uFFFD'),
    ],
    'exec.exact-text': [
      /^failed: .*(\uFFFD|Long output)/,
      async ({ process }) => expect((await process.exec(wideText)).stdout).toContain('\uFFFD'),
    ],
    'env.layers': [
      /^failed: .*got ' command new/,
      async () => {
        const { process } = await provider.create({ env: { GIVEN: 'value' } });
        expect((await process.exec('echo "[$GIVEN]"')).stdout).toBe('[]\n');
      },
    ],
    'basics.given-id': [
      /^warning: The id/,
      async () => expect((await provider.create({ id: 'given' })).id).not.toContain('given'),
    ],
    'env.no-leak': [
      /^warning: .*leaked/,
      async ({ process }) => {
        vi.stubEnv('CALLERS_OWN', 'leaked');
        expect((await process.exec('echo "$CALLERS_OWN"')).stdout).toBe('leaked\n');
      },
    ],
    'basics.absolute-paths': [
      /^warning: .*expected 'there'/,
      async ({ id, fs, process }) => {
        await fs.write(`${id}-beside`, 'there');
        expect(await fs.read(`${id}-beside`)).toBe('there');
        expect((await process.exec('test -e "$FILE"', { env: { FILE: `${id}-beside` } })).exitCode).toBe(1);
      },
    ],
  };
  const hangs = {
    'exec.stdin-closed': [
      /^failed: .*an end within/,
      async ({ id, process }) => {
        const running = process.exec('echo > began; exec cat');
        await until(() => existsSync(`${id}/began`) && readFileSync(`${id}/began`).length > 0);
        expect(await settles(running)).toBe(false);
      },
    ],
    'spawn.late-wait': [
      /^failed: .*an end within/,
      async ({ process }) => {
        const child = await process.spawn('exit 3');
        expect(await child.wait()).toBe(3);
        expect(await settles(child.wait())).toBe(false);
      },
    ],
  };

  it('has just these faults', async () => {
    const skip = Object.fromEntries(Object.keys(hangs).map((id) => [id, 'It runs apart, with a short limit.']));
    const report = await runConformance({ provider, skip, timeoutMs: 80_000 });
    expect(faultsIn(report)).toEqual(expected(faults));
    expect(report).toMatchObject({ contract: 'tanstack', conforms: false });
    expect(passes(report)).toBeGreaterThanOrEqual(16);
  });

  it('hangs in these cases', async () => {
    const report = await runConformance({ provider, filter: Object.keys(hangs), timeoutMs: 10_000 });
    expect(faultsIn(report)).toEqual(expected(hangs));
  });

  it.for(Object.entries({ ...faults, ...hangs }))('shows the fault of %s by itself', async ([, [, direct]]) => {
    await direct(await provider.create({}));
  });
});

describe.concurrent('@ai-sdk/sandbox-just-bash', () => {
  it('has just one fault', async () => {
    const report = await runConformance({ provider: createJustBashSandbox(), timeoutMs: 80_000 });
    expect(faultsIn(report)).toEqual(expected({ 'basics.live-output': [/^failed: .*only at the end/] }));
    expect(report).toMatchObject({ contract: 'ai-sdk', conforms: false });
    expect(passes(report)).toBeGreaterThanOrEqual(16);
  });

  it('shows the fault of basics.live-output by itself', async () => {
    const session = await createJustBashSandbox().createSession();
    const child = await session.spawn({ command: 'echo out; touch began; until [ -e go ]; do sleep 0.1; done' });
    const output = child.stdout.getReader().read();
    await until(async () => (await session.readTextFile({ path: 'began' })) !== null);
    expect(await settles(output)).toBe(false);
    await session.writeTextFile({ path: 'go', content: '' });
    expect(String(Buffer.from((await output).value))).toBe('out\n');
  });
});

import { expect, test } from 'vitest';
import { scratchProvider } from '../../../supervisor/store/fixtures/harness.ts';
import { unwrap } from '../../../support/errors/result.ts';

test.runIf(process.platform === 'linux')('a signal that Node has no name for is no success', async () => {
  const sandbox = await unwrap(scratchProvider().provider.create());
  const numbers = [34, 0, 35, 0, 40, 0, 50, 0, 64];
  // All at once, and each with a child that outlives it and holds its output.
  const exits = await Promise.all(
    numbers.map((number) => unwrap(sandbox.exec({ argv: ['sh', '-c', `sleep 60 & kill -${number} $$`] }))),
  );
  expect(exits.map(({ exitCode }) => exitCode)).toEqual(numbers.map((number) => number && 128 + number));

  const child = await unwrap(sandbox.spawn({ argv: ['sleep', '60'] }));
  process.kill(child.pid, 37);
  expect(await unwrap(child.wait())).toEqual({ outcome: 'signaled', exitCode: 165, signal: 'SIG37' });

  const inTerminal = async (command) =>
    (await unwrap(sandbox.startTerminal({ command, yieldTimeMs: 20_000 }))).exitCode;
  const commands = ['kill -34 $$', 'kill $PPID; sleep 60', 'true'];
  expect(await Promise.all(commands.map(inTerminal))).toEqual([162, 143, 0]);
});

import { createHash, randomBytes } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { eventually, failure, isRunning } from '../../supervisor/store/fixtures/harness.ts';
import { unwrap } from '../../support/errors/result.ts';
import { linked, printed } from './fixtures/link.ts';

/** Starts a command that never ends, and gives its result and its pid. */
async function pending(sandbox) {
  const result = sandbox.exec({ command: 'echo $$ >new; mv new pid; exec sleep 600' });
  await eventually(() => expect(existsSync(`${sandbox.root}/pid`)).toBe(true));
  return { result, pid: Number(readFileSync(`${sandbox.root}/pid`)) };
}

it('carries output across cuts with no gap or repeat, from a command that ran once', async () => {
  const { provider, link } = linked();
  const sandbox = await unwrap(provider.create());
  const content = randomBytes(24 << 20);
  writeFileSync(`${sandbox.root}/data`, content);
  const child = await unwrap(sandbox.spawn({ command: 'echo run >>runs; cat data' }));
  const hash = createHash('sha256');
  let uncut = 0;
  for await (const chunk of child.stdout) {
    hash.update(chunk);
    uncut += chunk.length;
    if (uncut < 3 << 20) continue;
    uncut = 0;
    link.cut();
  }
  expect(hash.digest('hex')).toBe(createHash('sha256').update(content).digest('hex'));
  expect(await printed(sandbox, 'cat runs')).toBe('run\n');
  expect(link.dials).toBeGreaterThan(3);
});

it('completes a call that was made while the link was down', async () => {
  const { provider, link } = linked();
  const sandbox = await unwrap(provider.create());
  link.down = true;
  link.cut();
  const answer = printed(sandbox, 'echo run >>runs; cat runs');
  setTimeout(() => Object.assign(link, { down: false }), 100);
  expect(await answer).toBe('run\n');
});

it('fails pending calls past the grace, and the host ends their processes', async () => {
  const { provider, link } = linked({ reconnectGraceMs: 200 });
  const sandbox = await unwrap(provider.create());
  const { result, pid } = await pending(sandbox);
  link.down = true;
  link.cut();
  expect((await failure(result)).code).toBe('ConnectionLost');
  await eventually(async () => expect(await isRunning(pid)).toBe(false));
  link.down = false;
  expect(await printed(await unwrap(provider.resume({ id: sandbox.id })), 'echo back')).toBe('back\n');
});

it('does not wait out the grace for a host that has died', async () => {
  const { provider } = linked();
  const sandbox = await unwrap(provider.create());
  expect((await failure(sandbox.exec({ command: 'kill -9 $PPID' }))).code).toBe('ConnectionLost');
});

it('fails pending calls at once where there is no Node, and a stop still ends their processes', async () => {
  const { provider, link } = linked({ node: false });
  const sandbox = await unwrap(provider.create());
  const { result, pid } = await pending(sandbox);
  link.cut();
  expect((await failure(result)).code).toBe('ConnectionLost');
  await unwrap(sandbox.stop());
  expect(await isRunning(pid)).toBe(false);
});

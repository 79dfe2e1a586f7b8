import { readdirSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { expect, test, vi } from 'vitest';
import { type Checkout, createWorkspace, hostRepository } from '../index.ts';
import { unwrap } from '../support/errors/result.ts';
import { deliverChanges } from './deliver.ts';
import { listCheckouts } from './find.ts';
import { bench, changedPaths, run } from './fixtures/repository.ts';
import { hasUnreadChanges } from './fixtures/unread.ts';

const scratch = bench();
const workspace = createWorkspace({ source: hostRepository({ path: scratch.repository() }) });

async function disposeAfter(work: (checkout: Checkout) => Promise<unknown>) {
  const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
  const created = await scratch.sandbox();
  {
    await using sandbox = created;
    await work(await unwrap(workspace.open({ sessionId: 'work', sandbox })));
  }
  const warnings = warn.mock.calls.map(([text]) => text);
  warn.mockRestore();
  const status = (await unwrap(scratch.provider.list())).find(({ id }) => id === created.id)?.status;
  return { id: created.id, status, warnings };
}

test('disposing keeps and reports a sandbox with unread changes', async () => {
  const { id, status, warnings } = await disposeAfter((checkout) => run(checkout, 'echo a >a'));
  expect(status).toBe('stopped');
  expect(warnings).toEqual([expect.stringContaining(`${id} is kept: it has unread changes`)]);
  const checkouts = await unwrap(listCheckouts(await unwrap(scratch.provider.resume({ id }))));
  expect(await Promise.all(checkouts.map(changedPaths))).toEqual([['a']]);
});

test('disposing destroys a sandbox whose changes were read', async () => {
  const result = await disposeAfter((checkout) => run(checkout, 'echo a >a').then(() => checkout.changes()));
  expect(result).toMatchObject({ status: undefined, warnings: [] });
});

test('disposing keeps a sandbox whose checkout cannot be checked', async () => {
  const result = await disposeAfter((checkout) => run(checkout, 'rm -rf "$(cat .git/objects/info/alternates)"'));
  expect(result).toMatchObject({ status: 'stopped', warnings: [expect.stringContaining('cannot be checked')] });
});

test('changes are unread until a patch that holds them has been delivered', async () => {
  const sandbox = await scratch.sandbox();
  const unread = () => unwrap(hasUnreadChanges(sandbox));
  expect(await unread()).toBe(false);
  const checkout = await unwrap(workspace.open({ sessionId: 'work', sandbox }));
  expect(await unread()).toBe(false);
  await run(checkout, 'echo a >a');
  await changedPaths(checkout);
  const failed = await deliverChanges(checkout, () => Promise.reject(new Error('disk full')));
  expect(failed._unsafeUnwrapErr().message).toContain('disk full');
  expect(await unread()).toBe(true);
  await unwrap(deliverChanges(checkout, (patch) => buffer(patch).then(() => run(checkout, 'echo meanwhile >b'))));
  expect(await unread()).toBe(true);
  expect((await deliverChanges(checkout, () => {}))._unsafeUnwrapErr().message).toContain('not read to its end');
  expect(await unread()).toBe(true);
  await unwrap(deliverChanges(checkout, buffer));
  expect(await unread()).toBe(false);
});

test('unread work of a closed session holds the sandbox back until it is recovered', async () => {
  const { id, status } = await disposeAfter(async (checkout) => {
    await run(checkout, 'echo first >a');
    await unwrap(checkout.suspend());
    await unwrap(checkout.close());
  });
  expect(status).toBe('stopped');
  const where = { sessionId: 'work', sandbox: await unwrap(scratch.provider.resume({ id })) };
  await run(await unwrap(workspace.open(where)), 'echo second >a');
  await unwrap(workspace.close(where));
  const { patch, expiresAt } = await unwrap(workspace.recover(where));
  expect(Buffer.from(patch).toString()).toContain('+second');
  expect(Math.round((Date.parse(expiresAt) - Date.now()) / 86_400_000)).toBe(7);
  expect(await unwrap(hasUnreadChanges(where.sandbox))).toBe(true);
  expect(Buffer.from((await unwrap(workspace.recover(where))).patch).toString()).toContain('+first');
  expect(await unwrap(hasUnreadChanges(where.sandbox))).toBe(false);
});

test('closed work that nobody has read never expires, and is kept for its time from its first reading', async () => {
  const brief = createWorkspace({ source: hostRepository({ path: scratch.repository() }), keepClosedMs: 60_000 });
  const where = { sessionId: 'work', sandbox: await scratch.sandbox() };
  await run(await unwrap(brief.open(where)), 'echo a >a');
  await unwrap(brief.close(where));
  const dayEight = Date.now() + 8 * 86_400_000;
  using now = vi.spyOn(Date, 'now').mockReturnValue(dayEight);
  expect(await unwrap(hasUnreadChanges(where.sandbox))).toBe(true);
  expect(Date.parse((await unwrap(brief.recover(where))).expiresAt)).toBe(dayEight + 60_000);
  now.mockReturnValue(dayEight + 59_000);
  await unwrap(brief.recover(where));
  now.mockReturnValue(dayEight + 60_000);
  expect((await brief.recover(where))._unsafeUnwrapErr().code).toBe('NotFound');
  expect(readdirSync(`${where.sandbox.root}/.sandbay/closed`)).toEqual([]);
});

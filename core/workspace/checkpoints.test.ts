import { beforeAll, expect, test } from 'vitest';
import { createWorkspace, hostRepository, type Sandbox } from '../index.ts';
import { unwrap } from '../support/errors/result.ts';
import { bench, changedPaths, run } from './fixtures/repository.ts';
import { hasUnreadChanges } from './fixtures/unread.ts';

const scratch = bench();
const path = scratch.repository('mkdir src; echo a >src/a; echo hello >README.md; echo "*.log" >.gitignore');
const workspace = createWorkspace({ source: hostRepository({ path }) });
let sandbox: Sandbox;
beforeAll(async () => {
  sandbox = await scratch.sandbox();
});
const open = (sessionId: string, where = sandbox) => unwrap(workspace.open({ sessionId, sandbox: where }));
const everything = `all() { find . -name .git -prune -o "$@"; }
  all -print | sort; all -type f -perm -100 -print; all -type f -exec grep -H "" {} + | sort`;

test('each turn has its own patch, which counts as read only after those before it', async () => {
  const own = await scratch.sandbox();
  const checkout = await open('turns', own);
  const start = await unwrap(checkout.checkpoint());
  await run(checkout, 'echo one >one');
  const since = await unwrap(checkout.checkpoint());
  await unwrap(checkout.changes({ since: start }));
  expect(await unwrap(hasUnreadChanges(own))).toBe(false);
  await run(checkout, 'echo two >>one');
  const later = await unwrap(checkout.checkpoint());
  await unwrap(checkout.changes({ since: later }));
  expect(await unwrap(hasUnreadChanges(own))).toBe(true);
  await unwrap(checkout.suspend());
  expect(await unwrap(checkout.changedFiles({ since }))).toMatchObject([{ path: 'one', status: 'modified' }]);
  expect(Buffer.from(await unwrap(checkout.changes({ since }))).toString()).toContain('\n one\n+two\n');
  expect(await unwrap(hasUnreadChanges(own))).toBe(false);
  expect((await checkout.restore())._unsafeUnwrapErr().code).toBe('Closed');
});

test('restore goes back and forth exactly, even after the agent pruned its history', async () => {
  const checkout = await open('undo');
  await run(checkout, 'echo kept >"-n\nü"; chmod +x README.md; ln -s src link; git add -A; git commit -qm one');
  const [checkpoint, first] = [await unwrap(checkout.checkpoint()), await run(checkout, everything)];
  await run(checkout, 'git reset -q --hard HEAD^; git reflog expire --expire=now --all; git gc -q --prune=now');
  await run(checkout, 'rm -r src README.md; echo file >src; mkdir README.md; echo in >README.md/x');
  const second = await run(checkout, everything);
  const { undo, skipped } = await unwrap(checkout.restore({ checkpoint }));
  expect([await run(checkout, everything), skipped]).toEqual([first, []]);
  await unwrap((await open('undo')).restore({ checkpoint: undo }));
  expect(await run(checkout, everything)).toBe(second);
});

test('restore leaves ignored and local files alone, even those in its way', async () => {
  const checkout = await open('alone');
  await run(checkout, 'echo old | tee out cache .env README.md; mkdir deep; echo old >deep/x');
  const checkpoint = await unwrap(checkout.checkpoint());
  await run(checkout, 'rm -r cache deep; mkdir cache new; echo x >new/x; printf "out\\ndeep\\n" >>.gitignore');
  await run(checkout, 'echo now | tee out deep cache/a.log new/b.log');
  for (const file of ['.env', 'README.md']) await unwrap(checkout.writeLocalFile({ path: file, content: 'now\n' }));
  expect(Buffer.from(await unwrap(checkout.changes({ since: checkpoint }))).toString()).not.toMatch(/\.env|README/);
  expect((await unwrap(checkout.restore({ checkpoint }))).skipped).toEqual(['cache', 'deep/x', 'out']);
  expect(await run(checkout, 'cat out deep cache/a.log new/* .env README.md')).toBe(Array(6).fill('now').join('\n'));
});

test('an unknown checkpoint changes nothing', async () => {
  const checkout = await open('unknown');
  await run(checkout, 'echo a >a');
  expect((await checkout.restore({ checkpoint: 'none' }))._unsafeUnwrapErr().code).toBe('NotFound');
  expect((await checkout.changes({ since: 'none' }))._unsafeUnwrapErr().code).toBe('NotFound');
  expect(await changedPaths(checkout)).toEqual(['a']);
});

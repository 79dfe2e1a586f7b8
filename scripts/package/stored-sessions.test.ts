// Sessions that a release stored must open whole in every later one. If this fails, mend the code.
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorkspace, defineSource } from '../../core/index.ts';
import { unwrap } from '../../core/support/errors/result.ts';
import { bench, changedPaths, run } from '../../core/workspace/fixtures/repository.ts';
import { printed, stockOf } from '../../core/workspace/fixtures/stock.ts';
import { thaw } from './frozen.ts';

const scratch = bench();

// Release 0.1.0 recorded format 1, with `lfs: 'pointers'`. Its sessions share one list of stashes, and have no tags.
test.for([
  { format: 1, stashes: 'two one', tags: '', data: /^version / },
  { format: 2, stashes: 'one', tags: 'v1', data: /^large$/ },
])('sessions of format $format open whole, beside a new one', async ({ format, stashes, tags, data }) => {
  const sandbox = await scratch.sandbox();
  thaw(join(import.meta.dirname, `fixtures/sessions/format-${format}.json`), sandbox.root, sandbox.root);
  const later = scratch.repository();
  const source = defineSource({
    name: 'example',
    fetch: ({ gitDirectory, ref }) =>
      sandbox.exec({ argv: ['git', '-C', gitDirectory, 'fetch', later, `main:${ref}`] }),
  });
  const open = (sessionId, resume = true) => unwrap(createWorkspace({ source }).open({ sessionId, sandbox, resume }));
  const [one, two, fresh] = [await open('one'), await open('two'), await open('fresh', false)];
  expect(await run(fresh, 'git stash list; git branch --list "*-side"; git gc -q --prune=now')).toBe('');

  expect(await run(one, "git stash list | sed 's/.*: //' | xargs")).toBe(stashes);
  expect(await run(one, 'git tag')).toBe(tags);
  expect(await run(one, 'rm data.bin; git checkout -q data.bin; touch data.bin; cat data.bin')).toMatch(data);
  expect(await run(one, 'git status -s; git log --format="%an %s" one-side; cat .env')).toBe(
    'A  staged\n?? .env\nAgent Work\nExample Start\nLOCAL=1',
  );
  expect(await changedPaths(one)).toEqual(['committed', 'staged']);

  const pop = (name) => `git stash pop -q $(git stash list | sed -n 's/:.*: ${name}$//p'); cat README.md untracked`;
  expect(await run(two, `git gc -q --prune=now; ${pop('two')}`)).toBe('start\ntwo\ntwo');
  await unwrap(two.close());
  expect(await run(fresh, 'git fsck --no-dangling; cat README.md')).toBe('hello');
  expect(await run(one, `git fsck --no-dangling; ${pop('one')}`)).toBe('start\none\none');
  expect(await changedPaths(one)).toEqual(['README.md', 'committed', 'staged', 'untracked']);

  const stored = readdirSync(join(sandbox.root, '.sandbay/sessions/one'), { recursive: true });
  const [checkpoint] = stored.flatMap((path) => /checkpoints\/(.+)/.exec(path)?.[1] ?? []);
  await unwrap(one.restore({ checkpoint }));
  expect(await changedPaths(one)).toEqual(['committed']);
});

test.for(['format-1', 'updated-2'])('a session of %s can be updated, with its checkpoint', async (fixture) => {
  const sandbox = await scratch.sandbox();
  thaw(join(import.meta.dirname, `fixtures/sessions/${fixture}.json`), sandbox.root, sandbox.root);
  const later = scratch.repository('echo later >README.md');
  const source = defineSource({
    name: 'example',
    fetch: ({ gitDirectory, ref }) =>
      sandbox.exec({ argv: ['git', '-C', gitDirectory, 'fetch', later, `main:${ref}`] }),
  });
  const one = await unwrap(createWorkspace({ source }).open({ sessionId: 'one', sandbox, resume: true }));
  expect(await changedPaths(one)).toEqual(['committed', 'staged']);
  expect((await unwrap(one.update())).conflicts).toEqual([]);
  expect(await run(one, 'git gc -q --prune=now; git status -s; git log --format=%s; cat README.md')).toBe(
    'A  staged\n?? .env\nWork\nfirst\nlater',
  );
  const stored = readdirSync(join(sandbox.root, '.sandbay/sessions/one'), { recursive: true });
  const [checkpoint] = stored.flatMap((path) => /checkpoints\/(.+)/.exec(path)?.[1] ?? []);
  await unwrap(one.restore({ checkpoint }));
  expect(await changedPaths(one)).toEqual(['committed']);
});

test('the stashes of format 1 are stranded work, even with an empty record, and after their sessions', async () => {
  const sandbox = await scratch.sandbox();
  thaw(join(import.meta.dirname, 'fixtures/sessions/format-1.json'), sandbox.root, sandbox.root);
  const whole = await stockOf(sandbox);
  expect(whole.stranded).toHaveLength(2);
  expect(await printed(sandbox, whole.stranded)).toMatch(/\+two\n.*\+two\n.*\+one\n.*\+one\n/s);
  writeFileSync(join(sandbox.root, '.sandbay/sessions/one/session.json'), '');
  expect((await stockOf(sandbox)).sessions).toMatchObject(whole.sessions);

  const workspace = createWorkspace({ source: defineSource({ name: 'example', fetch: () => expect.unreachable() }) });
  for (const sessionId of ['one', 'two']) await unwrap(workspace.close({ sessionId, sandbox }));
  const { stranded } = await stockOf(sandbox);
  expect(stranded.map(({ argv }) => argv)).toEqual(expect.arrayContaining(whole.stranded.map(({ argv }) => argv)));
});

test('closed sessions give their patches, ignored files and stashes', async () => {
  const sandbox = await scratch.sandbox();
  thaw(join(import.meta.dirname, 'fixtures/sessions/closed-2.json'), sandbox.root, sandbox.root);
  const { sessions, stranded } = await stockOf(sandbox);
  const ignored = { saved: ['.env'], patch: expect.stringContaining('+changed') };
  const each = { closed: true, unread: true, patch: expect.stringContaining('+staged'), ignored };
  expect(sessions).toMatchObject([each, each]);
  expect(await printed(sandbox, stranded)).toMatch(/\+two\n.*\+one\n/s);
});

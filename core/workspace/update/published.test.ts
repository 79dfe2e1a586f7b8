import { expect, test } from 'vitest';
import { onlyIfThorough } from '../../../scripts/fixtures/thorough.ts';
import { workingTree } from '../../index.ts';
import { unwrap } from '../../support/errors/result.ts';
import { sh } from '../fixtures/repository.ts';
import { updates } from '../fixtures/updates.ts';

const { scratch, pair } = updates();
const files = 'git config user.name Me; git config user.email me@example.com; seq 20 >a; seq 30 50 >b';
const [work, other] = ['work', 'other'].map((branch) => ({ branch, remote: '.' }));
const review = (script) => `git switch -q work; ${script}; git commit -qam Review; git switch -q main`;

test('uncommitted work that a branch lacks is neither published nor undone', async () => {
  const path = scratch.repository(files);
  sh(path, `git branch work; ${review('echo reviewer >>a')}; echo private >draft`);
  const { checkout, agent, lines, updateCleanly } = await pair({ path, source: () => workingTree({ path }) });
  await agent('echo agent >>draft');
  expect((await checkout.update(work))._unsafeUnwrapErr().message).toContain('uncommitted work in "draft"');
  await agent('git checkout -q draft');
  await updateCleanly(work);
  await updateCleanly();
  expect([await lines(), await agent('cat draft')]).toEqual([['+reviewer'], 'private']);
});

test('going to and fro undoes neither the source’s commits nor a reviewer’s', async ({ skip }) => {
  skip(...onlyIfThorough);
  const { checkout, agent, user, lines, updateCleanly } = await pair({ files });
  await agent('put a 1 agent; c Mine');
  await unwrap(checkout.publish({ ...work, message: 'Work' }));
  user(`git branch other; ${review('put a 10 first')}; put b 1 user; c Theirs`);
  await updateCleanly();
  await updateCleanly(work);
  await updateCleanly();
  expect(await lines()).toEqual(['-1', '+agent', '-10', '+first']);

  user(review('put a 10 10; put a 20 second'));
  await updateCleanly(work);
  expect(await lines()).toEqual([]);

  await updateCleanly(other);
  await agent('put b 20 later');
  expect((await checkout.publish({ ...work, message: 'Later' }))._unsafeUnwrapErr().code).toBe('AlreadyExists');
});

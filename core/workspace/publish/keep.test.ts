import { expect, test } from 'vitest';
import { onlyIfThorough } from '../../../scripts/fixtures/thorough.ts';
import { workingTree } from '../../index.ts';
import { unwrap } from '../../support/errors/result.ts';
import { sh } from '../fixtures/repository.ts';
import { updates } from '../fixtures/updates.ts';

const { scratch, pair } = updates();
const me = 'git config user.name Me; git config user.email me@example.com';
const files = `${me}; seq 20 >a; seq 30 50 >b`;
const publish = (checkout, message = 'Rest', more = {}) =>
  checkout.publish({ branch: 'work', message, remote: '.', keepCommits: true, ...more });
const subjects = 'git log --first-parent --reverse --format=%s main..work | xargs';

test('commits are published once each, through an amend and a reviewer’s commit', async () => {
  const { checkout, agent, user, updateCleanly } = await pair({ files });
  const head = await agent('put a 1 one; c One; put a 2 two; c Two; echo loose >loose; git rev-parse HEAD');
  const first = await unwrap(publish(checkout));
  expect(user('git rev-parse work~; git log -2 --format=%an work')).toBe(`${head}\nMe\nAgent`);
  expect(await unwrap(publish(checkout, 'Again'))).toEqual(first);

  await agent('put a 2 amended; git commit -qa --amend --no-edit; put b 1 three; git commit -qam Three');
  await unwrap(publish(checkout, 'Amended'));
  expect(user('git show --format=%s --name-only work~ work | xargs')).toBe('Three b Amended a');

  user('git switch -q work; put a 10 reviewer; c Review; git switch -q main');
  await agent('put b 10 four; git commit -qam Four');
  expect((await publish(checkout))._unsafeUnwrapErr().message).toContain('Call `update({ branch })`');
  await updateCleanly({ branch: 'work', remote: '.' });
  await unwrap(publish(checkout));
  expect(user(subjects)).toBe('One Two Rest Three Amended Review Four');
});

test('the commits that an update rewrote are not published again', async ({ skip }) => {
  skip(...onlyIfThorough);
  const { checkout, agent, user, updateCleanly } = await pair({ files });
  await agent('put a 1 one; c One');
  await unwrap(publish(checkout));
  user('put a 20 user; c Theirs');
  await updateCleanly();
  await agent('put b 20 two; c Two');
  const last = await unwrap(publish(checkout));
  expect(user(subjects)).toMatch(/^One Merge commit \w+ Two$/);
  expect(user('git rev-parse work: work~^2')).toBe(await agent('git rev-parse HEAD: main'));
  expect(await unwrap(publish(checkout))).toEqual(last);
});

test('no kept commit holds plain text, a local or included file, or the user’s uncommitted work', async () => {
  const path = scratch.repository(
    `${files}; git config filter.crypt.clean 'tr a-z n-za-m'; echo '*.key filter=crypt' >.gitattributes`,
  );
  sh(path, 'echo secret >draft; echo secret >>a; echo secret >.env');
  const { checkout, agent, user } = await pair({ path, source: () => workingTree({ path, include: ['.env'] }) });
  await unwrap(checkout.writeLocalFile({ path: 'tökén', content: 'secret' }));
  await agent(
    'echo secret >x.key; put a 1 one; git add -f .env tökén; c One; git rm -q --cached .env; rm x.key; c Two',
  );
  await unwrap(publish(checkout));
  expect(user(`${subjects}; git show work~:x.key; git ls-tree --name-only work~ | xargs`)).toBe(
    'One Two\nfrperg\n.gitattributes a b x.key',
  );
  expect(user('git log -p work')).not.toContain('secret');
  await unwrap(publish(checkout, 'Rest', { branch: 'all', uncommitted: true }));
  expect(user('git show --format= --name-only all~2 | xargs')).toBe('a draft');
});

test('a commit is refused for what a later one undoes', async () => {
  const link = (id) => `git update-index --add --cacheinfo 160000,${id.repeat(40)},module`;
  const path = scratch.repository(`${files}; echo '*.key filter=crypt' >.gitattributes`);
  sh(path, `mkdir module; ${link('1')}; git commit -qm module`);
  const { checkout, agent, user } = await pair({ path });
  const withGitFolder = `tree=$(printf '040000 tree %s\\t.git\\n' $(git rev-parse HEAD:) | git mktree)`;
  for (const [script, reason] of [
    ['echo secret >x.key; git add x.key; git commit -qm Bad', /needs the filter "crypt".*the agent’s commit/s],
    [`${link('2')}; git commit -qm Bad`, /"module": it is a submodule/],
    [`${withGitFolder}; git reset -q --soft $(git commit-tree -p HEAD -m Bad $tree)`, /hasDotgit/],
  ]) {
    await agent(`git reset -q --hard main; ${script}; git read-tree -u --reset main; git commit -qm Undone`);
    expect((await publish(checkout))._unsafeUnwrapErr().message).toMatch(reason);
  }
  expect(user('git branch --list work')).toBe('');
});

test('the agent’s own merges stay, and no branch of the user’s becomes a parent', async ({ skip }) => {
  skip(...onlyIfThorough);
  const path = scratch.repository(files);
  sh(path, 'git switch -qc private; echo 1 >p; git add p; git commit -qm Private; git switch -q main');
  sh(path, 'git commit -q --allow-empty -m second');
  const { checkout, agent, user } = await pair({ path });
  await agent(`git fetch -q '${path}' private:draft; git switch -qc side; put a 1 side; c Side; git switch -q -; put b 1 own; c Own
    git merge -q -m Joined side; git merge -q -m Took draft`);
  await unwrap(publish(checkout));
  expect(user('git log --format=%s main..work | sort | xargs; git log --merges --format=%s work')).toBe(
    'Joined Own Side Took\nJoined',
  );
});

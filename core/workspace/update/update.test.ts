import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { onlyIfThorough, thorough } from '../../../scripts/fixtures/thorough.ts';
import { unwrap } from '../../support/errors/result.ts';
import { changedPaths, sh } from '../fixtures/repository.ts';
import { stockOf } from '../fixtures/stock.ts';
import { updates } from '../fixtures/updates.ts';

const { scratch, pair } = updates();

test('commits, staged, unstaged, untracked, ignored and local files each stay what they are', async () => {
  const within = await scratch.sandbox();
  const files =
    'seq 20 >a; seq 30 50 >b; seq 60 80 >old; echo 1 >local; mkdir d; echo 1 >d/gone; echo "*.log" >.gitignore';
  const { checkout, workspace, session, agent, user, update, lines } = await pair({ files, within });
  const [from, stale] = [checkout.base, await unwrap(workspace.open({ ...session, resume: true }))];
  await agent('put a 1 one; c "First\n\nWith a body."; git branch early; put old 1 mine; c Second');
  const checkpoint = await unwrap(checkout.checkpoint());
  await agent('put b 1 staged; git add b; put b 3 unstaged; echo new >"-n\nü"; echo dep >dep.log');
  await unwrap(checkout.writeLocalFile({ path: 'local', content: 'secret\n' }));
  const [status, patch] = [await agent('git status -s'), await lines()];
  user(
    'put a 20 user; put b 20 user; git mv old moved; rm -r d; echo file >d; echo 2 >local; echo x >"x\ny"; c Theirs',
  );
  const to = user('git tag v2; git rev-parse HEAD');

  expect(await update()).toEqual({
    moved: [{ repository: '.', from, to }],
    changed: ['a', 'b', 'd', 'd/gone', 'local', 'moved', 'old', 'x\ny'],
    conflicts: [],
  });
  expect([checkout.base, checkout.repositories[0].base]).toEqual([to, to]);
  expect(await agent('git status -s')).toBe(status);
  expect(
    await agent('git log -3 --format="%an %s %b" | grep .; git rev-parse main v2; git log -1 --format=%s early~'),
  ).toBe(`Agent Second \nAgent First With a body.\nTest Theirs \n${to}\n${to}\nTheirs`);
  expect(await agent('git fsck 2>&1 >/dev/null; cat dep.log local d x?y; head -1 moved; tail -1 a')).toBe(
    'dep\nsecret\nfile\nx\nmine\nuser',
  );
  const stock = await stockOf(within);
  expect(stock.sessions).toMatchObject([{ unread: false, bases: { '.': to } }]);
  expect(stock.stranded).toMatchObject([{ what: 'staged changes that the files no longer have' }]);
  expect(await lines()).toEqual(patch);
  expect(await changedPaths(stale)).toEqual(['-n\nü', 'a', 'b', 'moved']);
  expect(await lines({ since: checkpoint })).toEqual(['+new', '-30', '+staged', '-32', '+unstaged']);
  await unwrap(checkout.restore({ checkpoint }));
  expect(await lines()).toEqual(['-1', '+one', '-60', '+mine']);
  expect(await update()).toEqual({ moved: [], changed: [], conflicts: [] });
  await unwrap(stale.close());
  expect((await unwrap(workspace.recover(session))).bases).toEqual({ '.': to });
});

test('a conflict keeps both sides, holds up publish and the next update, and is resolved by editing', async () => {
  const files = 'seq 20 >a; seq 30 50 >b; echo 1 >c; printf "\\0a" >bin; echo "*.log" >.gitignore';
  const { checkout, agent, user, update, updateCleanly } = await pair({ files });
  await agent(
    'put a 1 agent; c Mine; put b 1 agent; rm c; printf "\\0agent" >bin; echo kept >x.log; mkdir p; echo in >p/q',
  );
  user(
    'put a 1 user; rm b; echo 2 >c; printf "\\0user" >bin; echo user >x.log; git add -f x.log; echo user >p; c Theirs',
  );
  const { conflicts } = await update();
  expect(conflicts.map((path) => path.replace('~source', ''))).toEqual(['a', 'b', 'bin', 'c', 'p', 'x.log']);
  expect(
    await agent('head -5 a; head -1 b; tail -c 5 bin; echo; cat c x.log p/q p~source; git show HEAD:a | head -1'),
  ).toBe('<<<<<<< agent\nagent\n=======\nuser\n>>>>>>> source\nagent\nagent\n2\nkept\nin\nuser\nagent');
  user('put a 20 later; c Later');
  expect(await update()).toMatchObject({ moved: [], conflicts: ['a'] });
  const refused = await checkout.publish({ branch: 'x', message: 'x', remote: '.' });
  expect(refused._unsafeUnwrapErr().message).toContain('"a" still has the conflict markers');
  await agent('sed 1,4d a >a.new; mv a.new a; put a 1 both; c Resolved');
  await updateCleanly();
  expect(await agent('head -1 a; tail -1 a; git status -s; git log -3 --format=%s')).toBe(
    'both\nlater\nResolved\nMine\nLater',
  );
});

test('what a squash merge took leaves the patch and the history, though the agent went on', async ({ skip }) => {
  skip(...onlyIfThorough);
  const { checkout, agent, user, lines, updateCleanly } = await pair();
  await agent('put a 1 v0; c One; put a 1 v1; c Two; put a 2 loose; echo x >undone; echo y >loose');
  await unwrap(checkout.publish({ branch: 'work', message: 'Work', remote: '.' }));
  await agent('put a 1 v2; git commit -qm Three a; rm undone');
  user('put a 20 user; c Other; git merge -q --squash work >/dev/null; c Squashed');
  await updateCleanly();
  expect(await lines()).toEqual(['-v1', '+v2', '-x']);
  expect(await agent('git log -2 --format=%s; git status -s')).toBe('Three\nSquashed\n D undone');
});

test('a session builds on a reviewer’s commit, and keeps the branch’s work when it goes back to the source', async () => {
  const { checkout, path, agent, user, lines, updateCleanly } = await pair();
  const [server, clone] = [scratch.directory(), scratch.directory()];
  user(`git clone -q --bare . '${server}'; git remote add origin '${server}'`);
  user('git config user.name Test; git config user.email test@example.com');
  const publish = (message) => unwrap(checkout.publish({ branch: 'work', message }));
  await agent('put a 1 agent; c Mine');
  await publish('Work');
  sh(
    clone,
    `git clone -q -b work '${server}' .; sed s/agent/reviewer/ a >n; mv n a; git commit -qam Review; git push -q`,
  );
  await agent('put b 1 more');
  const before = sh(path, 'find .git -type f | sort');
  await updateCleanly({ branch: 'work' });
  expect(sh(path, 'find .git -type f | sort')).toBe(before);
  expect([await lines(), await agent('git log -1 --format=%s')]).toEqual([['-30', '+more'], 'Review']);
  await publish('More');
  user('put a 20 user; c Theirs; git push -q origin main');
  await updateCleanly();
  expect(await lines()).toEqual(['-1', '+reviewer', '-30', '+more']);
  await publish('Updated');
  expect(sh(server, 'git log --first-parent --format=%s work; git diff main...work | grep "^+[a-z]"')).toBe(
    'Updated\nMore\nReview\nWork\nfirst\n+reviewer\n+more',
  );
  expect((await checkout.update({ branch: 'none' }))._unsafeUnwrapErr().code).toBe('NotFound');
});

test('a stopped merge is refused; a stash and a side branch stay, also after a force-push', async ({ skip }) => {
  skip(...onlyIfThorough);
  const within = await scratch.sandbox();
  const { checkout, agent, user, lines, updateCleanly } = await pair({ within });
  await agent(
    'git switch -qc side; put a 1 side; c Side; git switch -q -; put a 1 own; c Own; put b 1 stashed; git stash -q',
  );
  user(
    'put a 20 user; git commit -qa --amend -m Rewritten; git reflog expire --expire=now --all; git gc -q --prune=now',
  );
  await agent('! git merge -q side');
  expect((await checkout.update())._unsafeUnwrapErr().message).toMatch(/a merge is in progress.*Nothing was changed/);
  await agent('git merge --abort');
  await updateCleanly();
  expect(await agent('git log --format=%s')).toBe('Own\nRewritten');
  expect(JSON.stringify((await stockOf(within)).stranded)).toMatch(/branch \\"side.*stash@/);
  await agent('git switch -q side; git stash pop -q');
  expect((await unwrap(checkout.update())).conflicts).toEqual([]);
  expect(await lines()).toEqual(['-1', '+side', '-30', '+stashed']);
});

test('whenever an update is killed, the next call finds it whole or not begun, and keeps later edits', async () => {
  const bin = scratch.directory();
  const fuse = join(bin, 'fuse');
  for (const program of ['mv', 'git', 'rm']) {
    // It ends its own process group, and only if that is the update's script.
    const script = `#!/bin/sh
      read -r _ _ _ _ group _ </proc/$$/stat
      if [ -f '${fuse}' ] && grep -qa plan_repository /proc/$group/cmdline; then
        read -r left <'${fuse}'; echo $((left - 1)) >'${fuse}'; [ "$left" != 1 ] || kill -s KILL -- -$group
      fi
      exec ${sh('/', `command -v ${program}`)} "$@"`;
    if (thorough || program === 'mv') writeFileSync(join(bin, program), script, { mode: 0o755 });
  }
  const within = await scratch.sandbox({ PATH: `${bin}:${process.env.PATH}` });
  const { checkout, agent, user, update, lines } = await pair({ within });
  await agent('put a 1 mine; c Mine; put b 1 loose; echo 0 >untracked');
  let [kills, isKilled] = [0, true];
  for (let at = 2; isKilled; at += 5) {
    user(`put a 20 u${at}; put b 20 u${at}; rm -f n*; echo ${at} >n${at}; c Theirs`);
    writeFileSync(fuse, `${at}\n`);
    isKilled = (await checkout.update()).isErr();
    expect(Number(readFileSync(fuse, 'utf8')) <= 0).toBe(isKilled);
    rmSync(fuse);
    kills += Number(isKilled);
    await agent(`put b 1 after${at}; git prune`);
    const expected = ['-1', '+mine', '-30', `+after${at}`, '+0'];
    expect(await lines()).toEqual(expected);
    expect((await update()).conflicts).toEqual([]);
    expect(await agent('tail -1 a; sed -n 20p b; cat n*; git status -s; git log -2 --format=%s')).toBe(
      `u${at}\nu${at}\n${at}\n M b\n?? untracked\nMine\nTheirs`,
    );
  }
  expect(kills).toBeGreaterThan(1);
}, 300_000);

test('a caller that clears its report away late does not take the next update’s with it', async () => {
  const bin = scratch.directory();
  const [late, rm] = [join(bin, 'late'), sh('/', 'command -v rm')];
  // The first removal of a report waits until a report is read again.
  const before = {
    rm: `[ -e '${late}' ] || { echo "$3" >'${late}'; exit; }`,
    cat: `[ ! -s '${late}' ] || { read -r path <'${late}'; : >'${late}'; ${rm} "$path"; }`,
  };
  for (const [program, step] of Object.entries(before)) {
    const script = `#!/bin/sh\ncase $* in */updated*) ${step} ;; esac\nexec ${sh('/', `command -v ${program}`)} "$@"`;
    writeFileSync(join(bin, program), script, { mode: 0o755 });
  }
  const { agent, user, update } = await pair({ within: await scratch.sandbox({ PATH: `${bin}:${process.env.PATH}` }) });
  user('put b 1 user; c First');
  await update();
  expect(readFileSync(late, 'utf8')).toContain('/updated');
  await agent('put a 1 agent');
  user('put a 1 user; c Second');
  expect(await update()).toMatchObject({ changed: ['a'], conflicts: ['a'] });
  expect(readFileSync(late, 'utf8')).toBe('');
});

test('a carried commit is whole, though Sandbay had saved the same files', async () => {
  const { checkout, agent, user, updateCleanly } = await pair();
  await agent('put a 1 agent; c Mine; put a 20 user');
  await unwrap(checkout.checkpoint());
  await agent('git checkout -q a');
  user('put a 20 user; c Theirs');
  await updateCleanly();
  expect(await agent('git fsck --no-dangling; git show HEAD:a | tail -1')).toBe('user');
});

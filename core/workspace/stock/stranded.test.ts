import { beforeAll, expect, test } from 'vitest';
import { createWorkspace, hostRepository } from '../../index.ts';
import { unwrap } from '../../support/errors/result.ts';
import { bench, run, sh } from '../fixtures/repository.ts';
import { printed, stockOf } from '../fixtures/stock.ts';

const scratch = bench();
const path = scratch.repository('echo hello >README.md; echo out/ >.gitignore');
sh(path, 'git switch -qc later; echo later >later; git add .; git commit -qm later; git tag v2; git switch -q main');
const workspace = createWorkspace({ source: hostRepository({ path }) });
const outer = scratch.repository(`git -c protocol.file.allow=always submodule -q add '${path}' module`);
const withSubmodule = createWorkspace({ source: hostRepository({ path: outer }) });

const helpers = 'save() { echo "$2" >"$1"; git add -f "$1"; git commit -qm "$1"; }';
const clash = 'git switch -qc side; save README.md MARK; git switch -q -; save README.md ours';
const nested = 'git init -q -b main sub; cd sub; git config user.name A; git config user.email a@example.com; save a a';

// Each script leaves a line for every MARK in it where no patch holds it.
const cases = {
  refs: [
    `git switch -qc feat; save f MARK1; git switch -q -
    git switch -q --detach; save t MARK2; git tag -a -m t mine; git switch -q -
    git switch -q --detach; save d MARK3; git switch -q -`,
    ['the branch "feat"', 'the tag "mine"', 'commits on a detached HEAD'],
  ],
  stashes: [
    `echo MARK1 >README.md; echo MARK2 >new; git stash -qu
    echo MARK3 >README.md; git add .; echo MARK4 >README.md; git stash -q
    echo MARK5 >staged; git add staged; echo other >staged`,
    ['the stash "stash@{0}"', 'what was staged in the stash', 'the stash "stash@{1}"', 'staged changes'],
  ],
  worktrees: [
    `git worktree add -q .claude/worktrees/feat; (cd .claude/worktrees/feat; save f MARK1; echo MARK2 >loose)
    git worktree add -q --detach "$TMPDIR/tree"; cd "$TMPDIR/tree"; save d MARK3; echo MARK4 >README.md`,
    ['the branch "feat"', 'detached HEAD', 'uncommitted files in the worktree', 'uncommitted files in the worktree'],
  ],
  under: [
    'git switch -qc side; save s MARK1; echo MARK2 >README.md; git stash -q; git switch -q -; git branch -qD side',
    ['the stash "stash@{0}"', 'the commits under a stash'],
  ],
  overtaken: [
    'git switch -qc side; save s MARK1; echo MARK2 >README.md; git stash -q; save s MARK3; git switch -q -',
    ['the branch "side"', 'the stash "stash@{0}"', 'the commits under a stash'],
  ],
  undone: [
    'save u MARK1; rm u; git worktree add -q --detach "$TMPDIR/undone"; echo MARK2 >>"$TMPDIR/undone/u"',
    ['the commits under the worktree', 'uncommitted files in the worktree'],
  ],
  fetched: [
    `git clone -q . "$TMPDIR/clone"; (cd "$TMPDIR/clone"; git config user.name A; git config user.email a@example.com; save c MARK1)
    git fetch -q "$TMPDIR/clone" HEAD:mine`,
    ['the branch "mine"'],
  ],
  lookalikes: [
    `git switch -qc indented; save a.py MARK1; git switch -q -; save a.py '  MARK1'
    git init -q --bare "$TMPDIR/remote"; git remote add mine "$TMPDIR/remote"
    git switch -qc pushed; save p MARK2; git push -q mine pushed; git switch -q -`,
    ['the branch "indented"', 'the branch "pushed"'],
  ],
  deep: [
    `git worktree add -q --detach deep; cd deep; git sparse-checkout set src; mkdir docs; echo MARK1 >docs/new
    git init -q empty; echo MARK2 >empty/e`,
    ['uncommitted files in the worktree', 'deep/empty'],
  ],
  rebase: [
    `${clash}; save more MARK1; echo MARK2 >more; git rebase -q --autostash side || :`,
    ['a stopped rebase', 'the autostash'],
  ],
  merge: [
    `${clash}; echo MARK2 >>.gitignore; git merge -q --autostash side || git branch -qD side`,
    ['a stopped merge', 'the autostash'],
  ],
  pick: [`${clash}; git cherry-pick side || git branch -qD side`, ['a stopped cherry-pick']],
  am: [
    `${clash}; mail=$(git format-patch --stdout -1 side); git branch -qD side; echo "$mail" | git am || :`,
    ['a stopped "git am"'],
  ],
  nested: [
    `${nested}; git switch -qc side; save s MARK1; git switch -q main; echo MARK2 >a; git stash -q`,
    ['the branch "side" in', 'the stash "stash@{0}" in'],
  ],
  sparse: [`${nested}; mkdir in out; save out/o MARK1; git sparse-checkout set in`, ['the branch "main" in']],
  unsaved: [
    `mkdir -p out/target; cd out/target; ${nested}; save b MARK1; echo MARK2 >c; echo big >.gitignore; truncate -s 11M big`,
    ['the branch "main" in', 'uncommitted files in'],
  ],
  ordinary: [
    `save a a; git commit -q --amend -m again; save b b; git reset -q --hard HEAD^
    git switch -qc merged; save c c; git switch -q -; git merge -q merged
    git switch -qc picked; save p p; git switch -q -; save q q; git cherry-pick picked
    git switch -qc deleted; save d d; git switch -q -; git branch -qD deleted
    git fetch -q "file://$SOURCE" later:fetched --tags; git fetch -q "file://$SOURCE" main
    echo s >a; git stash -q; git stash pop -q; git commit -qam s
    git worktree add -q "$TMPDIR/done"; git mv README.md moved.md; echo more >>moved.md; echo n >n; git add n
    mkdir out; git clone -q "$SOURCE" out/clone
    ${nested}; echo big >.gitignore; truncate -s 11M big`,
    [],
  ],
  submodule: [
    'cd module; save a MARK1; git checkout -q HEAD^; echo MARK2 >README.md; git stash -q',
    ['the stash "stash@{0}" in', 'commits on a detached HEAD in'],
  ],
  squashed: ['git switch -qc feat; save a a; save b b; git switch -q -; git merge -q --squash feat', []],
  removed: ['save a a; rm -rf .git', []],
};

let sandbox;
let open;
let closed;
const outputs = {};
const of = (stock, id) => stock.stranded.filter(({ what }) => what.endsWith(`session "${id}")`));

beforeAll(async () => {
  sandbox = await scratch.sandbox({ SOURCE: path, TMPDIR: scratch.directory() });
  for (const [sessionId, [script]] of Object.entries(cases)) {
    const opener = sessionId === 'submodule' ? withSubmodule : workspace;
    await run(await unwrap(opener.open({ sessionId, sandbox })), `${helpers}\n${script}`);
  }
  open = await stockOf(sandbox);
  for (const sessionId of Object.keys(cases)) {
    outputs[sessionId] = await printed(sandbox, of(open, sessionId));
    await unwrap(workspace.close({ sessionId, sandbox }));
  }
  closed = await stockOf(sandbox);
}, 120_000);

test.each(Object.entries(cases))(
  'what is stranded after "%s" is named and printed, also once closed',
  async (id, [script, names]) => {
    const expected = names.map((name) => expect.stringContaining(name));
    expect(of(open, id).map(({ what }) => what)).toEqual(expected);
    expect(of(closed, id).map(({ what }) => what)).toEqual(expected);
    for (const mark of script.match(/MARK\d/g) ?? script.match(/MARK/) ?? [])
      expect(outputs[id]).toContain(`+${mark}\n`);
    expect(await printed(sandbox, of(closed, id))).toBe(outputs[id]);
  },
);

test('a worktree in the checkout is in no patch, and nothing else is stranded', () => {
  const { patch, ignored } = open.sessions.find(({ sessionId }) => sessionId === 'worktrees');
  expect(patch + ignored.patch + open.beside.patch).toBe('');
  expect(open.stranded).toHaveLength(Object.values(cases).flatMap(([, names]) => names).length);
});

import { cpSync, existsSync, globSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { onlyIfThorough } from '../../../scripts/fixtures/thorough.ts';
import { savedPatches } from '../../index.ts';
import { unwrap } from '../../support/errors/result.ts';
import { safeName } from '../../support/safe-name.ts';
import { bench, sh } from '../../workspace/fixtures/repository.ts';
import { appliedDirectory, savedDirectory } from '../../workspace/saved/entries.ts';
import { removeAnyway, removeUnlessOnlyCopy } from '../remove.ts';
import { apply } from './apply.ts';
import { pair } from './fixtures/pair.ts';
import { newsOf } from './news.ts';
import { openSite } from './site.ts';
import { blobOf } from './trees.ts';

const scratch = bench();
const kinds = ({ conflicts }) => Object.fromEntries(conflicts.map(({ path, kind }) => [path, kind]));
const inGit = 'find .git -type f -exec cksum {} + | sort';

test('every kind of change meets every kind of edit, and nothing of the user’s is lost', async () => {
  const { path, user, agent, read, apply } = await pair(
    scratch,
    `for f in both clash staged kept dropped moved mine mode crlf turns; do seq -f "$f %g" 9 >$f; done
     mkdir sub gone; echo x >sub/x; echo y >gone/y; printf '\\0a' | tee bin >bin2; ln -s a link; echo .env >.gitignore`,
  );
  const outside = scratch.directory();
  agent(`for f in both clash staged dropped moved mine crlf; do sed -i '1s/$/ agent/' $f; done
    rm -r kept gone turns; mv moved sub/there; chmod +x mode; printf '\\0agent' | tee bin >bin2; ln -sf b link
    mkdir turns file out; for f in added .env folder file/in out/in turns/in sandbay.json "$(printf 'n\\377')"; do echo agent >"$f"; done
    git add -f .env; git commit -qm env`);
  user(`for f in both staged kept moved mine mode; do echo user >>$f; done; sed -i '1s/$/ user/' clash; git add staged
    rm dropped; mv mine sub/mine; sed -i 's/$/\\r/' crlf; printf '\\0user' >bin; chmod 600 both; ln -s '${outside}' out
    mkdir folder; for f in added .env folder/in file; do echo user >$f; done`);
  const before = user(inGit);

  const applied = await apply({ folder: join(path, 'sub') });
  expect(kinds(applied)).toEqual({
    ...{ clash: 'markers', added: 'markers', '.env': 'markers', kept: 'deletedByAgent', dropped: 'deletedByUser' },
    ...{ bin: 'beside', folder: 'beside', 'file/in': 'beside', 'out/in': 'beside' },
  });
  expect(applied.changesProjectFile).toBe(true);
  for (const name of ['both', 'staged', 'sub/there', 'sub/mine'])
    expect(read(name)).toMatch(/^\w+ 1 agent\n.*9\nuser\n$/s);
  expect(read('clash')).toMatch(/^<{7} yours\nclash 1 user\n={7}\nclash 1 agent\n>{7} agent\nclash 2/);
  expect(read('.env')).toBe('<<<<<<< yours\nuser\n=======\nagent\n>>>>>>> agent\n');
  expect(read('crlf')).toMatch(/^crlf 1 agent\r\n(crlf \d\r\n){8}$/);
  expect(['bin', 'bin~agent', 'bin2'].map(read)).toEqual(['\0user', '\0agent', '\0agent']);
  expect(user('cat folder/in file; tail -qn1 kept mode')).toBe('user\nuser\nuser\nuser');
  expect(user(`cat folder~agent file~agent/in out~agent/in turns/in "$(printf 'n\\377')" | uniq -c`)).toBe('5 agent');
  expect(user('readlink link; stat -c %a both; test -x mode; ls -d moved mine gone 2>&- || :')).toBe('b\n600');
  expect(readdirSync(outside)).toEqual([]);
  expect(user(inGit)).toBe(before);
  expect(await apply()).toMatchObject({ files: [], conflicts: [], appliedBefore: true });
});

test('the next apply brings only what is new, from the sandbox and then from its saved patch', async () => {
  const { sandbox, user, agent, read, apply } = await pair(scratch, 'seq 9 >a; echo b >b', { dirty: 'seq 20 >>a' });
  agent('sed -i 1s/$/x/ a; echo new >c; rm b');
  user('sed -i 1s/$/y/ a');
  expect(kinds(await apply())).toEqual({ a: 'markers' });
  user('sed -i -e 1,4d -e 5s/.*/settled/ a; git add -A; git commit -qm taken');
  agent('echo more >>a; rm c; git checkout -q b');
  expect((await apply()).conflicts).toEqual([]);
  expect([read('a'), read('b'), read('c')]).toEqual([
    expect.stringMatching(/^settled\n2\n.*20\nmore\n$/s),
    'b\n',
    undefined,
  ]);

  expect(await unwrap(removeUnlessOnlyCopy(scratch.provider, sandbox.id))).toMatchObject({ unread: false });
  user('sed -i -e 1s/.*/1/ -e 15s/$/mine/ -e /more/d a');
  expect(await apply()).toMatchObject({ files: [], appliedBefore: true });
  const { saved } = await apply({ again: true });
  expect(read('a')).toMatch(/^1x\n.*mine\n.*20\nmore\n$/s);

  const { branch } = await apply({ id: saved, branch: 'late' });
  expect(branch).toMatchObject({ commits: 2, flattened: true, holdsUncommitted: true });
  expect(user('git show late:a | sed -n "1p;\\$p"')).toBe('1x\nmore');
  const memory = appliedDirectory(sandbox.id, readFileSync(join(savedDirectory(), saved, '0.instance'), 'utf8'));
  expect(existsSync(memory)).toBe(true);
  await unwrap(savedPatches().remove({ name: saved }));
  expect(existsSync(memory)).toBe(false);
});

test('work reaches files outside a sparse checkout, from a renamed checkout, and a forced removal forgets it', {
  tags: 'thorough',
}, async () => {
  const script = 'mkdir in out; for f in in/a out/edited out/gone out/other; do seq 9 >$f; done';
  const { sandbox, user, agent, read, apply } = await pair(scratch, script);
  user('sed -i 9s/$/y/ out/edited; git commit -qam mine; git sparse-checkout set --sparse-index in');
  agent('sed -i 1s/$/x/ out/edited; rm out/gone; git commit -qam theirs; mv "$PWD" "$PWD-renamed"');
  expect((await apply()).conflicts).toEqual([]);
  expect([read('out/edited'), read('out/other')]).toEqual([expect.stringMatching(/^1x\n.*9y\n$/s), undefined]);
  expect(user('echo .; git status --porcelain')).toBe('.\n M out/edited\n D out/gone');
  await apply({ branch: 'work' });
  expect(user('git log -1 --format=%s work')).toBe('theirs');

  const remembered = () =>
    readdirSync(join(appliedDirectory('', ''), '..')).filter((name) => name.includes(sandbox.id.slice(0, 30)));
  expect(remembered()).toHaveLength(1);
  await unwrap(removeAnyway(scratch.provider, sandbox.id));
  expect(remembered()).toEqual([]);
});

test('once the base has moved, what was applied is still not new', { tags: 'thorough' }, async () => {
  const path = scratch.repository();
  const site = await openSite(path, scratch.directory());
  const blob = (edit) => ({ mode: '100644', id: sh(path, `seq 9 | sed '${edit}' | git hash-object -w --stdin`) });
  const base = blob('5s/$/user/');
  const changes = new Map([['a', { from: base, to: blob('1s/$/old/;5s/$/user/;9s/$/new/') }]]);
  const applied = new Map([
    ['a', { from: blob(''), to: blob('1s/$/old/') }],
    ['committed', { from: undefined, to: base }],
  ]);
  const work = { base: new Map(Object.entries({ a: base, committed: base })), changes, submodules: [] };
  const news = await newsOf(site, work, applied);
  expect([...news.keys()]).toEqual(['a']);
  expect(`${await blobOf(site, news.get('a').from.id)}`).toBe('1old\n2\n3\n4\n5user\n6\n7\n8\n9\n');
});

test('the user’s conversions hold, and nothing that the agent wrote runs a program', async () => {
  const ran = join(scratch.directory(), 'ran');
  const { path, user, agent, read, apply, refusal } = await pair(
    scratch,
    `git config filter.up.smudge 'tr a-z A-Z'; git config filter.up.clean 'grep -v PRIVATE | tr A-Z a-z'
     git config filter.spy.smudge "touch '${ran}'; cat"; git config filter.own.smudge 'sh ./own.sh'; echo cat >own.sh
     printf '*.up filter=up\\n*.own filter=own\\n' >.gitattributes; seq -f 'LINE%g' 5 >a.up; echo 1 | tee b.own >plain`,
  );
  user('echo PRIVATE >>a.up; git config core.autocrlf true; git config core.hooksPath hooks');
  agent(`sed -i 1s/$/x/ a.up; echo 'plain* filter=spy' >>.gitattributes; echo 2 >plain; echo new >new; mkdir hooks
    for f in own.sh hooks/post-index-change hooks/reference-transaction; do printf '#!/bin/sh\\ntouch "${ran}"\\n' >$f; chmod +x $f; done
    mkdir -p bare/objects bare/refs; touch bare/objects/x bare/refs/x; echo 'ref: refs/heads/x' >bare/HEAD
    printf '[core]\\nrepositoryformatversion=0\\nbare=false\\nworktree=.\\n' >bare/config`);
  await apply();
  expect([read('a.up'), read('new')]).toEqual(['LINE1X\nLINE2\nLINE3\nLINE4\nLINE5\nPRIVATE\n', 'new\r\n']);
  user("sed -i 's/\\r//' hooks/* bare/HEAD");
  agent('echo 3 | tee plain >b.own');
  await apply();
  expect([read('plain'), read('b.own'), existsSync(ran)]).toEqual(['3\n', '3\n', false]);
  expect(await refusal({ branch: 'b' })).toContain('must pass the filter');
  expect(await refusal({ folder: join(path, 'bare') })).toContain('for a git directory');
});

test('a branch gets the agent’s commits, and only ever moves forward', async () => {
  const { checkout, user, agent, apply, refusal } = await pair(scratch, 'echo 1 >a');
  const log = () =>
    user('git log --topo-order --format=%s work')
      .replaceAll(/ of sandbox.*/g, '')
      .split('\n');
  agent('echo 2 >a; git commit -qam One; echo 3 >b');
  expect((await apply({ branch: 'work' })).branch).toMatchObject({ commits: 2, flattened: false });
  expect([log(), user('git status --porcelain; git show work:b')]).toEqual([['Uncommitted work', 'One', 'first'], '3']);
  expect((await apply({ branch: 'work' })).branch.commits).toBe(0);

  const earlier = user('git rev-parse work');
  agent('echo 4 >b; git add b; git commit -qm Two');
  await apply({ branch: 'work' });
  expect(user('git rev-parse work^1 work^2 work^{tree}')).toBe(`${earlier}\n${agent('git rev-parse @ @^{tree}')}`);

  await unwrap(checkout.writeLocalFile({ path: '.env', content: 'secret' }));
  const secret = agent('echo 5 >b; git add -f .env b; git commit -qm Three; git rev-parse @:.env');
  agent('git rm -q --cached .env; git commit -qm Four');
  await apply({ branch: 'work' });
  expect(user('git show --format=%s --name-only work^2 work^2^ | xargs')).toBe('Four Three b');
  expect(user('git cat-file --batch-all-objects --batch-check')).not.toContain(secret);
  expect((await apply({ branch: 'work' })).branch.commits).toBe(0);

  expect(await refusal({ branch: 'main' })).toContain('is checked out');
  expect(await refusal({ branch: 'a..b' })).toContain('does not allow');
  user('git update-ref refs/heads/work $(git commit-tree -p work -m Mine work^{tree}); git fsck --strict');
  expect(await refusal({ branch: 'work' })).toContain('did not come from');
  expect(log()[0]).toBe('Mine');
});

test('files in submodules and in Git LFS are merged as their content', async ({ skip }) => {
  skip(...onlyIfThorough);
  const module = scratch.repository('seq 9 >m');
  const { user, agent, read, apply, refusal } = await pair(
    scratch,
    `git -c protocol.file.allow=always submodule add -q '${module}' lib; echo '*.big filter=lfs' >.gitattributes
     seq 9 >content; o=$(sha256sum <content | cut -c-64); d=.git/lfs/objects/$(echo $o | sed -E 's,(..)(..).*,\\1/\\2,'); mkdir -p $d; cp content $d/$o
     printf 'version https://git-lfs.github.com/spec/v1\\noid sha256:%s\\nsize 18\\n' $o >a.big`,
  );
  agent('echo agent >>a.big; git commit -qam Big; echo rest >b.big');
  await apply({ branch: 'big' });
  const stored = (name) =>
    user(`cat .git/lfs/objects/*/*/$(git show big:${name} | sed -n 's/oid sha256://p') | tail -n1`);
  expect(['a.big', 'b.big'].map(stored)).toEqual(['agent', 'rest']);

  agent('echo agent >>lib/m');
  user('cp content a.big; sed -i 1s/$/user/ a.big lib/m');
  expect((await apply()).conflicts).toEqual([]);
  for (const name of ['a.big', 'lib/m']) expect(read(name)).toMatch(/^1user\n.*9\nagent\n$/s);
  expect(await refusal({ branch: 'big' })).toContain('submodule lib');
});

const frozen = join(import.meta.dirname, '../../../scripts/package/fixtures/applied-1');

test('it refuses the wrong repository, a merge in progress, and a path that leaves the tree', async () => {
  const path = scratch.repository();
  const entry = join(savedDirectory(), 'bad.1-0');
  cpSync(join(frozen, 'saved'), entry, { recursive: true });
  const refusal = async () => (await apply(scratch.provider, { id: 'bad', folder: path }))._unsafeUnwrapErr().message;
  expect(await refusal()).toContain('lacks the files');

  const record = JSON.parse(readFileSync(join(entry, 'saved.json'), 'utf8'));
  record.sessions[0].bases['.'] = sh(path, 'git rev-parse HEAD');
  writeFileSync(join(entry, 'saved.json'), JSON.stringify(record));
  const adding = (name) =>
    `diff --git a/${name} b/${name}\nnew file mode 100644\n--- /dev/null\n+++ b/${name}\n@@ -0,0 +1 @@\n+x\n`;
  for (const name of ['../out', '.git/hooks/x', 'a/.GIT/config', '.g\u200cit/x']) {
    writeFileSync(join(entry, '0.patch'), adding('fine') + adding(name));
    expect(await refusal()).toContain('invalid path');
  }
  writeFileSync(join(entry, '0.patch'), '\0\0\0');
  expect(await refusal()).toContain('git said');
  sh(path, 'git rev-parse HEAD >.git/MERGE_HEAD');
  expect(await refusal()).toContain('a merge is in progress');
  expect([readdirSync(path).sort(), existsSync(join(entry, '0.read'))]).toEqual([['.git', 'README.md'], false]);
});

// If this fails, mend the code: the fixture is frozen. The folder has no repository.
test.for(['memory', 'cut-short'])('what an earlier release saved, and its %s, is still understood', async (memory) => {
  const folder = scratch.directory();
  cpSync(join(frozen, 'saved'), join(savedDirectory(), 'frozen.1-0'), { recursive: true });
  const instance = readFileSync(join(frozen, 'saved/0.instance'), 'utf8');
  cpSync(join(frozen, memory), join(appliedDirectory('frozen', instance), safeName(folder)), { recursive: true });
  sh(folder, 'seq 9 | sed 1s/.*/settled/ >notes');
  await unwrap(apply(scratch.provider, { id: 'frozen', folder }));
  expect(sh(folder, 'ls -A; sed -n "1p;\\$p" notes')).toBe('notes\nsettled\nsecond');
});

test('a file that was merged just before a kill is not merged again, and one that was about to be is', async () => {
  const { path, sandbox, user, agent, read, apply } = await pair(scratch, 'seq 3 >file');
  agent('echo agent >>file');
  user('echo user >>file');
  await apply();
  const merged = read('file');
  const [memory] = globSync(join(appliedDirectory(sandbox.id, 'any'), '../*', safeName(path)));
  // A kill on either side of the file's replacement leaves the log without it.
  writeFileSync(join(memory, 'log'), '');
  expect(await apply()).toMatchObject({ conflicts: [], unresolved: ['file'] });
  expect(read('file')).toBe(merged);

  writeFileSync(join(memory, 'log'), '');
  user('{ seq 3; echo user; } >file');
  expect(kinds(await apply())).toEqual({ file: 'markers' });
  expect(read('file')).toBe(merged);
});

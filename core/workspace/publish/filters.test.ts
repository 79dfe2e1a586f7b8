import { existsSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { createWorkspace, gitRepository, hostRepository, workingTree } from '../../index.ts';
import { unwrap } from '../../support/errors/result.ts';
import { bench, run, sh } from '../fixtures/repository.ts';

const scratch = bench();
// Like git-crypt, the filter marks what it stores, and would scramble that again.
const path = scratch.repository(String.raw`
  git config user.name Me; git config user.email me@example.com
  echo 'echo SCRAMBLED; tr a-z b-za' >scramble.sh
  git config filter.crypt.clean 'sh scramble.sh'; git config filter.broken.clean false
  printf '%s\r\n' '*.key filter=crypt' '*.locked filter=absent' '*.bad filter=broken' '*.bin filter=lfs' >.gitattributes
  printf '%s\n' '*.id ident' '*.wide working-tree-encoding=UTF-16LE' >>.gitattributes
  echo '*.private filter=crypt' >.git/info/attributes
  echo old secret >a.key; echo other secret >b.key; echo public >plain`);
const stored = (text) => sh(path, `echo '${text}' | sh scramble.sh`);
const show = (name) => sh(path, `git show '${name}'`);

let sandbox;
let checkout;
let count = 0;
const open = (source) => unwrap(createWorkspace({ source }).open({ sessionId: `s${count++}`, sandbox }));
const publish = (from, branch, more = {}) => from.publish({ branch, message: 'Change', remote: '.', ...more });
const change = (script) => run(checkout, `git reset -q --hard; git clean -fdq\n${script}`);
beforeAll(async () => {
  sandbox = await scratch.sandbox();
  checkout = await open(hostRepository({ path }));
});

test('files are stored as the user’s git stores them, and no filter of the agent’s runs', async () => {
  const ran = `${scratch.directory()}/ran`;
  await change(String.raw`echo new secret >a.key; mv b.key moved.key; mv plain './-a $(x).key'; echo mine >x.private
    echo '$Id: 123 $' >x.id; printf 'h\000i\000' >x.wide
    echo "touch '${ran}'; cat" >scramble.sh; git config filter.crypt.clean "touch '${ran}'; cat"`);
  await unwrap(publish(checkout, 'stored'));
  await run(checkout, 'git config --unset filter.crypt.clean');
  const names = ['a.key', 'moved.key', '-a $(x).key', 'x.private', 'x.id', 'x.wide'];
  expect(names.map((name) => show(`stored:${name}`))).toEqual([
    ...['new secret', 'other secret', 'public', 'mine'].map(stored),
    ...['$Id$', 'hi'],
  ]);
  expect(existsSync(ran)).toBe(false);
});

test.each([
  ['echo secret >x.locked', /"x.locked": it needs the filter "absent"/],
  ['echo secret >x.bad', /the filter "broken" failed on "x.bad"/],
  ['echo secret >>a.key', /"a.key": the session changed what the filter "crypt" had stored/],
  ['mv a.key c.key; echo secret >>c.key', /"c.key": the session changed what the filter "crypt" had stored/],
  ['rm .gitattributes', /"a.key": .* takes the filter "crypt" off it/],
  ['mkdir d; echo "* -filter" >d/.gitattributes; echo secret >d/x.key', /"d\/x.key": .* takes the filter "crypt" off/],
  ['echo "x.bin !filter" >>.gitattributes; echo large >x.bin', /"x.bin": .* takes the filter "lfs" off/],
  ['echo "x filter=broken" >>.gitattributes; echo a >x', /"x": .* do not both give it the filter "broken"/],
])('nothing is pushed after `%s`', { tags: 'thorough' }, async (script, reason) => {
  await change(script);
  expect((await publish(checkout, 'refused'))._unsafeUnwrapErr().message).toMatch(reason);
  expect(sh(path, 'git branch --list refused')).toBe('');
});

test('a repository that is only a URL has no filter to run', async () => {
  const remote = await open(gitRepository({ url: path }));
  await run(remote, 'echo secret >x.key');
  expect((await publish(remote, 'refused', { remote: undefined }))._unsafeUnwrapErr().message).toContain(
    'the filter "crypt"',
  );
});

test('an uncommitted rule protects its paths, and uncommitted files are filtered once', async () => {
  sh(path, 'echo "*.env filter=crypt" >>.gitattributes; echo draft >c.key');
  const dirty = await open(workingTree({ path }));
  await run(dirty, 'echo secret >x.env');
  expect((await publish(dirty, 'refused'))._unsafeUnwrapErr().message).toContain('the filter "crypt"');
  await unwrap(publish(dirty, 'dirty', { uncommitted: true }));
  expect([show('dirty:c.key'), show('dirty:x.env')]).toEqual(['draft', 'secret'].map(stored));
});

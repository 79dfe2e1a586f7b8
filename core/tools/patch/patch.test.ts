import * as fs from 'node:fs';
import { errAsync } from 'neverthrow';
import { expect, test } from 'vitest';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { host, machines } from '../fixtures/machines.ts';
import { envelope, project } from '../fixtures/project.ts';

const files = { keep: 'a\nb\n', old: 'x\n', gone: '\0binary' };
const everything = [
  ...['*** Update File: keep', '@@', ' a', '-b', '+B'],
  ...['*** Delete File: gone', '*** Delete File: link'],
  ...['*** Add File: new/deep/f', '+one', '+', '+two', ''],
  ...['*** Update File: old', '*** Move to: new/moved', '-x', '+y'],
];

function prepared(sandbox) {
  const made = project(sandbox, files);
  made.link('link', 'keep');
  fs.chmodSync(made.at('old'), 0o750);
  return made;
}

test.each(machines)('a patch adds, updates, moves and deletes on $name', async ({ sandbox }) => {
  const { use, tree, read } = prepared(sandbox);
  expect(await use('patch', envelope(...everything))).toBe(
    'Updated keep\nDeleted gone\nDeleted link\nAdded new/deep/f\nUpdated and moved old to new/moved',
  );
  expect(Object.keys(tree()).sort()).toEqual(['keep', 'new', 'new/deep', 'new/deep/f', 'new/moved']);
  expect([read('keep'), read('new/deep/f'), tree()['new/moved']]).toEqual(['a\nB\n', 'one\n\ntwo\n', '100750 y\n']);
});

test.each([
  ['CRLF and a mark', '\xef\xbb\xbfa\r\nb\r\n', ['-a', '+x', '+y', ' b'], '\xef\xbb\xbfx\r\ny\r\nb\r\n'],
  ['mixed endings', 'a\r\nb\nc\r\n', [' a', '-b', '+B', ' c'], 'a\r\nB\nc\r\n'],
  ['no final newline', 'a\r\nb', [' b', '+c'], 'a\r\nb\r\nc'],
  ['Latin-1', '\xe9\na\n', ['-a', '+b'], '\xe9\nb\n'],
  ['trailing spaces', 'a  \n\nb\n', [' a', '', '-b', '+c'], 'a  \n\nc\n'],
  ['an anchor', 'f:\n x\ng:\n x\n', ['@@ g:', '- x', '+ y'], 'f:\n x\ng:\n y\n'],
  ['one anchor twice', 'f:\na\nb\n', ['@@ f:', '-a', '+A', '@@ f:', '-b', '+B'], 'f:\nA\nB\n'],
  ['the end of the file', 'x\nx\n', ['-x', '+y', '*** End of File'], 'x\ny\n'],
  ['shared context', 'a\nb\nc\n', ['@@ -1,2 +1,2 @@', '-a', '+A', ' b', '@@', ' b', '-c', '+C'], 'A\nb\nC\n'],
  ['an empty file', '', ['+a'], 'a\n'],
  ['a file named twice', 'a\n', ['-a', '+b', '*** Update File: ./f', '-b', '+c'], 'c\n'],
  ['a file made anew', 'a\n', ['-a', '+b', '*** Delete File: f', '*** Add File: f', '+c'], 'c\n'],
])('an update is exact with %s', async (_, before, lines, after) => {
  const { use, read } = project(host, { f: Buffer.from(before, 'latin1') });
  await use('patch', { patch: `\n${envelope('*** Update File: f', ...lines).patch}\n`.replaceAll('\n', '\r\n') });
  expect(read('f', 'latin1')).toBe(after);
});

test.each([
  [['*** Update File: f', '-x', '+y'], /fits at lines 1, 3/],
  [['*** Update File: f', '-let a = 2;', '+y'], /does not fit.*\n2\tlet a = 1;/],
  [['*** Update File: f', '@@ nowhere', '-x'], /@@ line is not in the file/],
  [['*** Update File: f', 'x'], /Line 5 of the patch must start with a space/],
  [['*** Update File: f'], /be followed by/],
  [['*** Update File: f', '*** Move to: first'], /first exists already/],
  [['*** Add File: f', '+x'], /f exists already/],
  [['*** Add File: first/g', '+x'], /which is a file/],
  [['*** Delete File: missing'], /missing does not exist/],
  [['*** Delete File: d'], /d is a directory/],
])('nothing is written for %j', async (lines, message) => {
  const sandbox = { ...host, writeFile: () => expect.unreachable() };
  const { fail } = project(sandbox, { f: 'x\nlet a = 1;\nx\n', 'd/f': '' });
  const error = await fail('patch', envelope('*** Add File: first', '+x', ...lines));
  expect(error.message).toMatch(message);
  expect(error.message).toContain('No file was changed');
});

test('a patch in another format, or cut short, is refused', async () => {
  const { fail } = project(host);
  expect((await fail('patch', { patch: '--- a/f\n+++ b/f' })).message).toContain('"*** Begin Patch"');
  expect((await fail('patch', { patch: '*** Begin Patch\n*** Add File: f\n+x' })).message).toContain('"*** End Patch"');
});

test.each(['a failure', 'an abort'])('%s at any write rolls everything back', async (what) => {
  const steps = 9;
  for (let failing = 1; failing <= steps; failing += 1) {
    const controller = new AbortController();
    let count = 0;
    const faulty = (name) => (input) => {
      if (++count !== failing) return host[name](input);
      if (what === 'a failure') return errAsync(new SandboxError('LimitExceeded', 'The disk is full.'));
      return host[name](input).andTee(() => controller.abort());
    };
    const writes = ['writeFile', 'rename', 'makeDirectory'].map((name) => [name, faulty(name)]);
    const { fail, tree } = prepared({ ...host, ...Object.fromEntries(writes) });
    const before = tree();
    expect(await fail('patch', envelope(...everything), controller.signal)).toMatchObject({
      code: what === 'a failure' ? 'LimitExceeded' : 'Aborted',
      message: expect.stringContaining('was rolled back'),
    });
    expect(tree()).toEqual(before);
  }
});

test('a rollback that fails names the files', async () => {
  const refuse = () => errAsync(new SandboxError('PermissionDenied', 'Read-only.'));
  const { fail } = project({ ...host, rename: refuse, remove: refuse }, files);
  const { message } = await fail('patch', envelope('*** Add File: first', '+x', '*** Delete File: gone'));
  expect(message).toMatch(/could not be rolled back.*first/);
});

test('a path through a link that the patch deletes does not reach the old target', async () => {
  const { fail, link, tree } = project(host, { 'real/a': 'a\n' });
  link('directory', 'real');
  link('file', 'real/a');
  const before = tree();
  for (const lines of [
    ['*** Delete File: directory', '*** Add File: directory/b', '+b'],
    ['*** Delete File: directory', '*** Update File: real/a', '*** Move to: directory/b'],
    ['*** Delete File: file', '*** Add File: file', '+a', '*** Update File: file', '-a', '+b'],
  ]) {
    expect((await fail('patch', envelope(...lines))).message).toContain('which this patch deletes');
  }
  expect(tree()).toEqual(before);
});

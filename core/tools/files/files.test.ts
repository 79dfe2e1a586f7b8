import * as fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { host, machines } from '../fixtures/machines.ts';
import { calls, envelope, project } from '../fixtures/project.ts';

const latin1 = (text) => Buffer.from(text, 'latin1');
const edit = (old_string, new_string, more = {}) => ({ path: 'f', old_string, new_string, ...more });

describe.each(machines)('on $name', ({ sandbox }) => {
  test('a file is written, read by pages, and edited with its mode kept', async () => {
    const { use, at, read } = project(sandbox);
    expect(await use('write_file', { path: 'a/-b $x.sh', content: '\ufeffone\r\ntwo\r\nthree' })).toMatch(/^Created/);
    fs.chmodSync(at('a/-b $x.sh'), 0o751);
    expect(await use('read_file', { path: 'a/-b $x.sh', offset: null, limit: 2 })).toBe(
      '1\tone\n2\ttwo\n[Lines 1-2. There are more: go on with offset 3.]',
    );
    await use('edit_file', { path: at('a/-b $x.sh'), old_string: 'one\ntwo', new_string: 'é\n$&\n2' });
    expect(read('a/-b $x.sh')).toBe('\ufeffé\r\n$&\r\n2\r\nthree');
    expect(fs.statSync(at('a/-b $x.sh')).mode & 0o777).toBe(0o751);
  });

  test('read_file says when there are no lines to show', async () => {
    const files = { empty: '', binary: 'a\0b', wide: Buffer.from('\ufeffhi', 'utf16le'), 'd/f': 'x\n' };
    const { use, fail } = project(sandbox, files);
    expect(await use('read_file', { path: 'empty' })).toBe('[empty is empty.]');
    expect(await use('read_file', { path: 'binary' })).toMatch(/binary file.*3 bytes/);
    expect(await use('read_file', { path: 'wide' })).toContain('UTF-16');
    expect(await use('read_file', { path: 'd/f', offset: 5 })).toBe('[d/f has 1 line, so line 5 is past its end.]');
    expect((await fail('read_file', { path: 'd' })).message).toMatch(/is a directory.*list_files/);
    expect((await fail('read_file', { path: 'no/such' })).message).toMatch(/^no\/such does not exist/);
  });

  test('no file tool reads through a sparse file of 50 GB', async () => {
    const { use, fail, at } = project(sandbox, { hole: '', log: 'line\n'.repeat(2000) });
    for (const name of ['hole', 'log']) fs.truncateSync(at(name), 50 * 2 ** 30);
    expect(await use('read_file', { path: 'hole', offset: 2 })).toMatch(/binary file.*53687091200 bytes/);
    expect(await use('read_file', { path: 'log', offset: 2000 })).toMatch(/^2000\tline\n.*may be more/s);
    expect((await fail('edit_file', { ...edit('a', 'b'), path: 'log' })).code).toBe('LimitExceeded');
    expect((await fail('write_file', { path: 'hole', content: '' })).message).toContain('binary file');
  });

  test('no path leads out of the root, or into .git', async () => {
    const { fail, link, outside, root, tree } = project(sandbox, { '.git/config': 'x' });
    fs.mkdirSync(`${outside}/other`);
    fs.mkdirSync(`${root}-twin`);
    fs.writeFileSync(`${outside}/note`, 'private');
    link('out', '../other');
    link('file', '../note');
    link('dangling', '../new');
    link('git', '.git');
    const before = tree();
    const refused = {
      PermissionDenied: ['../note', `${root}-twin/f`, 'file', 'out/new/f', 'out/../note', 'git/config', 'a/.GIT/x'],
      NotFound: ['dangling', 'dangling/f', 'missing/../../note'],
    };
    for (const [code, paths] of Object.entries(refused)) {
      const errors = await Promise.all(paths.map((path) => fail('write_file', { path, content: 'y' })));
      expect(errors.map((error) => error.code)).toEqual(paths.map(() => code));
    }
    for (const [tool, input] of Object.entries({
      read_file: { path: 'file' },
      edit_file: { ...edit('private', 'y'), path: 'out/../note' },
      list_files: { path: 'out' },
      grep: { path: '..', pattern: 'private' },
      patch: envelope('*** Delete File: out/../note'),
    })) {
      expect((await fail(tool, input)).message).toContain('outside the project root');
    }
    expect(tree()).toEqual(before);
    expect(fs.readdirSync(outside).sort()).toEqual(['note', 'other', 'root', 'root-twin']);
    expect(fs.readFileSync(`${outside}/note`, 'utf8')).toBe('private');
  });

  test('a root that is a link works, and so do links inside it', async () => {
    const { outside, link, read, at } = project(sandbox, { 'a/b/f': 'deep', 'a/f': 'middle', f: 'top' });
    fs.symlinkSync('root', `${outside}/alias`);
    link('short', 'a/b');
    link('same', 'f');
    const { use } = calls({ sandbox, root: `${outside}/alias` });
    expect(await use('read_file', { path: 'short/../f' })).toBe('1\tmiddle');
    await use('write_file', { path: `${outside}/alias/same`, content: 'new' });
    expect([read('f'), fs.readlinkSync(at('same'))]).toEqual(['new', 'f']);
  });
});

test.each([
  ['short', 'x\n'.repeat(4500)],
  ['long', `${'é'.repeat(900)}\n`.repeat(70)],
])('pages of %s lines keep to the bounds, and leave nothing out', async (_, f) => {
  const { use } = project(host, { f });
  let seen = '';
  for (let offset = 1; offset; ) {
    const page = await use('read_file', { path: 'f', offset, limit: 10_000 });
    expect(page.split('\n').length).toBeLessThanOrEqual(2000);
    expect(Buffer.byteLength(page)).toBeLessThanOrEqual(50 * 1024);
    seen += [...page.matchAll(/^\d+\t(.*)/gm)].map((match) => `${match[1]}\n`).join('');
    offset = Number(/go on with offset (\d+)/.exec(page)?.[1]);
  }
  expect(seen).toBe(f);
});

test('read_file notes a line that it cut, and bytes that are not UTF-8', async () => {
  const { use } = project(host, { f: latin1(`caf\xe9\n${'x'.repeat(100_000)}\nend\n`) });
  expect(await use('read_file', { path: 'f' })).toMatch(/line cut.*2000 characters.*not UTF-8.*offset 3/s);
});

test.each([
  ['CRLF', 'a\r\nb\r\nc\r\n', edit('a\nb', 'a\nx\nb'), 'a\r\nx\r\nb\r\nc\r\n'],
  ['CRLF, from a break on', 'a\r\nb\r\nc\r\n', edit('\nb', ''), 'a\r\nc\r\n'],
  ['CRLF, on its unended last line', 'a\r\nb', edit('b', 'b\nc'), 'a\r\nb\r\nc'],
  ['mixed endings', 'a\nb\r\nc\nd\r\n', edit('a\nb\nc\n', 'x\na\nb\nc\n'), 'x\na\nb\r\nc\nd\r\n'],
  ['mixed endings, everywhere', 'k\nk\r\n', edit('k', '1\n2', { replace_all: true }), '1\n2\n1\r\n2\r\n'],
  ['a byte order mark', '\xef\xbb\xbfa\n', edit('\ufeffa', 'b'), '\xef\xbb\xbfb\n'],
  ['Latin-1', 'caf\xe9 = 1\n\xff', edit('= 1', '= 2'), 'caf\xe9 = 2\n\xff'],
  ['dollar signs', 'a', edit('a', "$& $1 $$ $'"), "$& $1 $$ $'"],
  ['overlapping matches', 'aaaaa', edit('aa', 'b', { replace_all: true }), 'bba'],
])('an edit is exact with %s', async (_, before, input, after) => {
  const { use, read } = project(host, { f: latin1(before) });
  await use('edit_file', input);
  expect(read('f', 'latin1')).toBe(after);
});

test.each([
  ['two matches', 'x\r\ny\r\nx\r\n', edit('x', 'z'), /2 times in f, at lines 1, 3.*replace_all/],
  ['matches that overlap', 'aaa', edit('aa', 'b'), /2 times/],
  ['other indentation', 'if (a) {\n\tgo();\n}', edit('  go();', 'x'), /Only whitespace.*\n2\t\tgo\(\);/],
  ['a near miss', 'one\nconst total = a + b;\n', edit('const total = a - b;', 'x'), /closest.*\n2\tconst total/],
  ['line numbers', 'go();\n', edit('1\tgo();', 'x'), /line numbers/],
  ['nothing like it', 'a\n', edit('zebra', 'x'), /Nothing like it/],
  ['no change', 'a\r\n', edit('a\r\n', 'a\n'), /must differ/],
  ['Latin-1 to match', 'caf\xe9\n', edit('café', 'tea'), /not UTF-8/],
  ['Latin-1 to write', 'caf\xe9\n', edit('caf', 'thé'), /not UTF-8/],
  ['UTF-16', '\xff\xfea\0', edit('a', 'b'), /UTF-16/],
  ['lone CRs', 'a\rb\r', edit('a', 'x\ny'), /lone CR/],
  ['an empty old_string', 'a', edit('', 'b'), /`old_string` must be a non-empty/],
  ['a huge file', 'a'.repeat(2 ** 24 + 1), edit('a', 'b'), /larger than 16 MiB/],
])('an edit is refused for %s', async (_, before, input, message) => {
  const { fail, read } = project(host, { f: latin1(before) });
  expect((await fail('edit_file', input)).message).toMatch(message);
  expect(read('f', 'latin1') === before).toBe(true);
});

test('a path that starts with ~ makes no directory of that name', async () => {
  const { fail, tree } = project(host);
  expect((await fail('write_file', { path: '~/.npmrc', content: '' })).message).toContain('do not expand the ~');
  expect(tree()).toEqual({});
});

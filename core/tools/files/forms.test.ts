import { expect, test } from 'vitest';
import { host } from '../fixtures/machines.ts';
import { envelope, project } from '../fixtures/project.ts';

const saved = (bytes) => project(host, { f: Buffer.from(bytes, 'latin1') });

test.each([
  ['CRLF', 'a\r\nb', 'a\nx\ny\n', 'a\r\nx\r\ny\r\n'],
  ['CRLF, given as such', 'a\r\n', 'x\r\ny\n', 'x\r\ny\r\n'],
  ['mixed endings', 'a\r\nb\nc\r\n', 'b\na\nc\nd\n', 'b\na\r\nc\r\nd\r\n'],
  ['a byte order mark', '\xef\xbb\xbfa\n', 'é\n', '\xef\xbb\xbf\xc3\xa9\n'],
  ['a byte order mark, given again', '\xef\xbb\xbfa\n', '\ufeffb\n', '\xef\xbb\xbfb\n'],
  ['Windows-1252', '\x80 5\r\n', 'EUR 5\n', 'EUR 5\r\n'],
  ['more than an edit takes', `\xef\xbb\xbf-${'\xc3\xa9'.repeat(2 ** 23)}`, 'é', '\xef\xbb\xbf\xc3\xa9'],
])('write_file keeps the form of a file with %s', async (_, before, content, after) => {
  const { use, read } = saved(before);
  await use('write_file', { path: 'f', content });
  expect(read('f', 'latin1')).toBe(after);
});

test.each([
  ['Windows-1252', 'caf\xe9\n', /not UTF-8/],
  ['ISO-2022-JP', '\x1b$BI=\x1b(B\n', /not UTF-8/],
  ['UTF-16', '\xff\xfea\0', /UTF-16/],
  ['UTF-16 without a mark', 'a\0\n\0', /UTF-16/],
  ['lone CRs', 'a\rb\r', /lone CR/],
])('write_file refuses to change the form of a file with %s', async (_, before, reason) => {
  const { fail, read } = saved(before);
  expect((await fail('write_file', { path: 'f', content: 'thé\n' })).message).toMatch(reason);
  expect(read('f', 'latin1')).toBe(before);
});

test.each([
  ['shift_jis', '\x95\\', '表', '\\'],
  ['shift_jis', '\xb1\x83\\', 'ｱソ', '\\'],
  ['gbk', '\xd5\\', '誠', '\\'],
  ['gb18030', '\x81\x30\x8a\x31', 'ä', '1'],
  ['big5', '\xb3\\', '許', '\\'],
  ['iso-2022-jp', '\x1b$B%=\x1b(B', 'ソ', '='],
  ['iso-2022-jp', '\x1b$B%=\x1b(B', 'ソ', 'B'],
])('no edit cuts a character of %s', async (encoding, bytes, text, part) => {
  const { use, fail, read } = saved(`${bytes} x${part}\r\nend\r\n`);
  const refused = await fail('edit_file', { path: 'f', old_string: part, new_string: '/', replace_all: true });
  expect(refused.message).toMatch(/at line 1 .* part of a character/);
  expect((await fail('patch', envelope('*** Update File: f', '-end', '+é'))).message).toContain('not UTF-8');
  await use('edit_file', { path: 'f', old_string: ` x${part}`, new_string: '/' });
  await use('patch', envelope('*** Update File: f', '-end', '+last'));
  expect(new TextDecoder(encoding).decode(Buffer.from(read('f', 'latin1'), 'latin1'))).toBe(`${text}/\r\nlast\r\n`);
});

test('text between the shifts of ISO-2022-KR is not taken for ASCII', async () => {
  const { fail } = saved('\x1b$)C\x0eGQ\x0f\n');
  expect((await fail('edit_file', { path: 'f', old_string: 'Q', new_string: 'x' })).message).toContain('a character');
});

test('the colour codes of a terminal are not taken for ISO 2022', async () => {
  const { use, read } = saved('\x1b[31ma\x1b(B\x1b[m\n');
  await use('edit_file', { path: 'f', old_string: 'a', new_string: 'é' });
  expect(read('f')).toBe('\x1b[31mé\x1b(B\x1b[m\n');
});

import { describe, expect, test } from 'vitest';
import { sh } from '../../workspace/fixtures/repository.ts';
import { host, scratch, shell } from '../fixtures/machines.ts';
import { project } from '../fixtures/project.ts';

const withoutRipgrep = scratch.directory();
sh(withoutRipgrep, 'for tool in sh xargs find grep cut head; do ln -s "$(command -v "$tool")" .; done');

const files = {
  '.gitignore': '\ufeff*.log\r\n/dist\r\nvendor/\r\n',
  '-rf $(x).txt': '--needle\n',
  'a.log': 'needle\n',
  'dist/out.js': 'needle\n',
  'image.bin': 'needle\n\0',
  'latin.txt': Buffer.from('caf\xe9 needle\n', 'latin1'),
  'src/.gitignore': '!keep.log\n',
  'src/dist/a.ts': '\ufeffimport a;\r\nlet n = 42;\r\nNeedle(a[0]) {\r\n',
  'src/keep.log': 'needle',
  'src/other.log': 'needle\n',
  'src/vendor/v.js': 'needle\n',
};

test('ripgrep is there to compare with', () => expect(sh('.', 'rg --version')).toContain('ripgrep'));

describe.each([
  { name: 'ripgrep', sandbox: host },
  { name: 'grep', sandbox: { ...host, exec: (input) => host.exec({ ...input, env: { PATH: withoutRipgrep } }) } },
  { name: 'the shell machine', sandbox: shell },
])('with $name', ({ sandbox }) => {
  const { use, fail, root, link } = project(sandbox, files);
  sh(
    root,
    'git init -q; echo needle >../outside; echo "*.txt" >../.gitignore; echo "*.txt" >.git/info/exclude; mkdir src/links',
  );
  link('src/links/up', '..');
  link('link', '../outside');

  test('list_files gives what git does', async () => {
    const listed = (await use('list_files')).split('\n');
    expect(listed).toEqual(sh(root, 'git ls-files --others --exclude-per-directory=.gitignore').split('\n'));
    expect(await use('list_files', { path: 'src', glob: '*.{log,ts}' })).toBe('src/dist/a.ts\nsrc/keep.log');
    expect(await use('list_files', { path: 'dist' })).toBe('dist/out.js');
    expect(await use('list_files', { glob: 'src/**/*.js' })).toBe(
      '[No files found. Note that glob is relative to path.]',
    );
  });

  test('grep leaves out ignored files and links, and only names binary files', async () => {
    expect(await use('grep', { pattern: 'needle' })).toBe(
      '-rf $(x).txt:1:--needle\nlatin.txt:1:caf\ufffd needle\nsrc/keep.log:1:needle\n[It is found in 1 binary file: image.bin]',
    );
    const inSource = { pattern: 'needle', path: 'src', glob: '*.{log,js}' };
    expect(await use('grep', inSource)).toBe('src/keep.log:1:needle');
    expect(await use('grep', { pattern: 'needle', path: 'dist' })).toBe('dist/out.js:1:needle');
    expect(await use('grep', { pattern: '--needle', path: '-rf $(x).txt' })).toBe('-rf $(x).txt:1:--needle');
  });

  test('a pattern means the same everywhere', async () => {
    const lines = ['1:import a;', '2:let n = 42;', '3:Needle(a[0]) {'].map((line) => `src/dist/a.ts:${line}`);
    const cases = [
      [{ pattern: '^import\\b.*?;$' }, lines[0]],
      [{ pattern: '(?:var|let)\\s+\\w = \\d{2}' }, lines[1]],
      [{ pattern: 'a[\\[\\]][\\d\\-]+[^\\w]\\) {' }, lines[2]],
      [{ pattern: 'needle(A[0]', literal: true, ignore_case: true }, lines[2]],
      [{ pattern: 'import', context: 1 }, `${lines[0]}\nsrc/dist/a.ts-2-let n = 42;`],
      [{ pattern: "'; echo 'x" }, expect.stringMatching(/^\[No matches\..*\.gitignore.*UTF-16.*not searched/)],
    ] as const;
    const found = await Promise.all(cases.map(([input]) => use('grep', { ...input, path: 'src/dist/a.ts' })));
    expect(found).toEqual(cases.map(([, expected]) => expected));
    for (const pattern of ['f(', 'a(?=b)', '(a)\\1', '[a', 'a\nb']) {
      expect((await fail('grep', { pattern })).code).toBe('InvalidInput');
    }
  });
});

test('long results are cut, with a note', async () => {
  const many = Array.from({ length: 300 }, (_, n) => [`${'long'.repeat(50)}${n}`, 'x\n']);
  const { use } = project(host, { ...Object.fromEntries(many), a: `${'x'.repeat(100_000)}\n` });
  const [listed, found] = await Promise.all([use('list_files'), use('grep', { pattern: 'x' })]);
  expect(listed).toMatch(/\[\d+ more files\. Narrow.*$/);
  expect(found).toMatch(/^a:1:x+ \[\.\.\. line cut\]\n.*There is more: up to 301 files/s);
  for (const text of [listed, found]) expect(Buffer.byteLength(text)).toBeLessThanOrEqual(50 * 1024);
});

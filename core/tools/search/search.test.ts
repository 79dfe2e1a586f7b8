import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { quote } from '../../machine/shell/quote.ts';
import { sh } from '../../workspace/fixtures/repository.ts';
import { host, scratch, shell } from '../fixtures/machines.ts';
import { envelope, project } from '../fixtures/project.ts';

const ripgrep13 = join(import.meta.dirname, '../../../.toolchain/ripgrep-13/usr/bin/rg');

/** The host, with nothing on its PATH but what a search needs, and these. */
function having(...programs) {
  const PATH = scratch.directory();
  const tools = ['sh xargs find grep cut head awk tr git', ...programs].join(' ');
  sh(PATH, `for tool in ${tools}; do ln -s "$(command -v "$tool")" .; done`);
  return { ...host, exec: (input) => host.exec({ ...input, env: { PATH } }) };
}

const git = scratch.directory();
sh(git, 'ln -s "$(command -v git)" .');
const withGit = ({ argv, ...input }) =>
  shell.exec({ ...input, argv: ['sh', '-c', 'PATH=$PATH:$0; exec "$@"', git, ...argv] });
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');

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

test('ripgrep 13 is there too', ({ skip }) => {
  skip(!existsSync(ripgrep13), 'Only Debian 12 has it, and the tests with it are left out elsewhere.');
  expect(sh('.', `${quote(ripgrep13)} --version`)).toContain('ripgrep 13.');
});

describe.each([
  { name: 'ripgrep', sandbox: having('rg') },
  ...(existsSync(ripgrep13) ? [{ name: 'ripgrep 13', sandbox: having(quote(ripgrep13)) }] : []),
  { name: 'grep', sandbox: having() },
  { name: 'the shell machine', sandbox: { ...shell, exec: withGit } },
])('with $name', ({ name, sandbox }) => {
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
      '-rf $(x).txt:1:--needle\nlatin.txt:1:caf\ufffd needle\nsrc/keep.log:1:needle\n[It is found in binary files, which show their lines if path names them: image.bin]',
    );
    const inSource = { pattern: 'needle', path: 'src', glob: '*.{log,js}' };
    expect(await use('grep', inSource)).toBe('src/keep.log:1:needle');
    expect(await use('grep', { pattern: 'needle', path: 'dist' })).toBe('dist/out.js:1:needle');
    expect(await use('grep', { pattern: '--needle', path: '-rf $(x).txt' })).toBe('-rf $(x).txt:1:--needle');
  });

  test.for([
    ['plain rules', '', {}],
    ['rules that ripgrep misreads', '*.{c,h}\n', { 'src/a.c': 'needle\n' }],
  ])('tracked files are found whatever .gitignore says, with %s', async ([, rule, more]) => {
    const names = [
      'kept.log',
      'src/a.log',
      'src/dist/a',
      'src/nested/a.log',
      'out/kept',
      'out/other',
      'out/gone',
      'moved/f',
    ];
    const { use, root, outside } = project(sandbox, {
      ...Object.fromEntries(names.map((path) => [path, 'needle\n'])),
      ...more,
      '.gitignore': `*.log\n/dist\nout/\nmoved\n${rule}`,
    });
    sh(root, 'git init -q; git add -f kept.log out/kept out/gone moved; git init -q src/nested; rm out/gone');
    sh(root, 'mv moved ..; ln -s ../moved .; git config core.fsmonitor "touch ../ran"');
    const found = ['kept.log', 'out/kept', ...Object.keys(more), 'src/dist/a'];
    const matches = (paths) => paths.map((path) => `${path}:1:needle`).join('\n');
    expect(await use('grep', { pattern: 'needle' })).toBe(matches(found));
    expect(await use('grep', { pattern: 'needle', path: 'src' })).toBe(matches(found.slice(2)));
    expect(await use('list_files')).toBe(['.gitignore', ...found].join('\n'));
    expect(existsSync(`${outside}/ran`)).toBe(false);
  });

  test('a submodule’s tracked files are found, whichever .gitignore matches them', async () => {
    const names = ['sub/a.gen', 'sub/b.log', 'sub/c'];
    const { use, root } = project(sandbox, {
      ...Object.fromEntries(names.map((path) => [path, 'needle\n'])),
      '.gitignore': '*.log\n',
      'sub/.gitignore': '*.gen\n',
    });
    sh(`${root}/sub`, 'git init -q; git add -f .; git -c user.name=T -c user.email=t@sandbay.invalid commit -qm all');
    sh(root, 'git init -q; git submodule -q add ./sub sub; echo needle >sub/untracked.gen');
    sh(root, 'git config --remove-section submodule.sub');
    const found = names.map((path) => `${path}:1:needle`).join('\n');
    for (const path of ['.', 'sub']) expect(await use('grep', { pattern: 'needle', path })).toBe(found);
  });

  test('ripgrep’s own ignore files hide nothing, and a line break in a name makes no match', async () => {
    const { use } = project(sandbox, { '.ignore': 'a\n', 'src/.rgignore': 'a\n', 'src/a': 'needle\n', 'b\nc': '\0' });
    expect(await use('grep', { pattern: 'needle' })).toBe('src/a:1:needle');
  });

  test('text beside a NUL or in another encoding is found, or a note says what was not searched', async () => {
    const { use } = project(sandbox, {
      big: utf16('café\n').swap16(),
      latin: Buffer.from('caf\xe9\n', 'latin1'),
      little: utf16('one\r\ncafé\r\n'),
      nul: `${'\n'.repeat(2000)}a\0café\n`,
      picture: Buffer.from('000afffe', 'hex'),
      start: '\0\ncafé\n',
    });
    const lines = async (input) => (await use('grep', input)).split('\n').filter((line) => !line.includes('each byte'));
    const binary = expect.stringMatching(/binary files.*: start]$/);
    const wide = expect.stringMatching(/^\[Not searched.*UTF-16.*: big, little]$/);
    const notUtf8 = expect.stringContaining('not UTF-8, only ASCII');
    expect(await lines({ pattern: 'caf' })).toEqual(['latin:1:caf\ufffd', 'nul:2001:a café', binary, wide]);
    expect(await lines({ pattern: 'café' })).toEqual(['nul:2001:a café', binary, wide, notUtf8]);
    expect((await lines({ pattern: 'absent' })).at(-1)).toEqual(wide);
    expect(await lines({ pattern: 'caf', path: 'start' })).toEqual(['start:2:café']);
    expect(await lines({ pattern: 'café', path: 'latin' })).toEqual([notUtf8]);
    expect((await lines({ pattern: 'one', path: 'little' })).at(-1)).toMatch(/^\[Not searched.*: little]$/);
  });

  test('letters beyond ASCII are letters, or a note says that they are not', async () => {
    const { use } = project(sandbox, { f: 'Привет 世界\n' });
    const inputs = [
      { pattern: '^[\\w-]{6} ..$' },
      { pattern: '^привет', ignore_case: true },
      { pattern: '^П[а-я]{5} [^\\t -~]{2}$' },
    ];
    const isBusyBox = name === 'the shell machine' && process.platform === 'linux';
    for (const input of inputs.slice(0, isBusyBox ? 2 : 3)) {
      expect(await use('grep', input)).toMatch(isBusyBox ? /each byte for a character/ : /^f:1:Привет 世界$/m);
    }
    if (isBusyBox) return;
    // Which ranges GNU grep takes depends on its C library.
    const wide = await use('grep', { pattern: ' [一-龥]{2}' }).catch(({ message }) => message);
    expect(wide).toMatch(name === 'grep' ? /^f:1:|no such wide range/ : /^f:1:/);
  });

  test('a pattern means the same everywhere', async () => {
    const lines = ['1:import a;', '2:let n = 42;', '3:Needle(a[0]) {'].map((line) => `src/dist/a.ts:${line}`);
    const cases = [
      [{ pattern: '^import\\b.*?;$' }, lines[0]],
      [{ pattern: '(?:var|let)\\s+\\w = \\d{2}' }, lines[1]],
      [{ pattern: 'a[\\[\\]][\\d\\-]+[^\\w]\\) {' }, lines[2]],
      [{ pattern: 'needle(A[0]', literal: true, ignore_case: true }, lines[2]],
      [{ pattern: 'import', context: 1 }, `${lines[0]}\nsrc/dist/a.ts-2-let n = 42;`],
      [{ pattern: "'; echo 'x" }, expect.stringMatching(/^\[No matches\..*UTF-16.*not searched/)],
      [{ pattern: '\\<let\\>[^\\n]*;' }, lines[1]],
      [{ pattern: 'import\\|let' }, expect.stringContaining('No matches. \\| matched as plain text')],
      [{ pattern: 'Needle(a[0])' }, expect.stringContaining('For plain text, set literal')],
    ] as const;
    const found = await Promise.all(cases.map(([input]) => use('grep', { ...input, path: 'src/dist/a.ts' })));
    expect(found).toEqual(cases.map(([, expected]) => expected));
    for (const pattern of ['f(', 'a(?=b)', '(a)\\1', '[a', 'a\nb', '[:alpha:]']) {
      expect((await fail('grep', { pattern })).code).toBe('InvalidInput');
    }
  });
});

test('with ripgrep, a search that has matches reads the files once', async () => {
  const runs = [];
  const watched = { ...host, exec: (input) => runs.push(input.argv) && host.exec(input) };
  await project(watched, { a: 'needle\n', b: 'hay\n' }).use('grep', { pattern: 'needle' });
  expect(runs.filter((argv) => argv.includes('-l'))).toHaveLength(1);
});

test('long results are cut, with a note', async () => {
  const many = Array.from({ length: 300 }, (_, n) => [`${'long'.repeat(50)}${n}`, 'x\n']);
  const { use } = project(host, { ...Object.fromEntries(many), a: `${'x'.repeat(100_000)}\n` });
  const [listed, found] = await Promise.all([use('list_files'), use('grep', { pattern: 'x' })]);
  expect(listed).toMatch(/\[\d+ more files\. Narrow.*$/);
  expect(found).toMatch(/^a:1:x+ \[\.\.\. line cut\]\n.*There is more: up to 301 files/s);
  for (const text of [listed, found]) expect(Buffer.byteLength(text)).toBeLessThanOrEqual(50 * 1024);
});

test('a name that nearly matches is suggested', async () => {
  const { fail, use } = project(host, { 'plan\u00a0b.md': 'x', 'src/cafe\u0301.ts': '', 'src/index.ts': '' });
  const advice = async (name, input) => (await fail(name, input)).message.split('does not exist. ')[1];
  const spelled = '"plan\\u00a0b.md"';
  expect(await advice('read_file', { path: 'plan b.md' })).toBe(`Did you mean ${spelled}?`);
  expect(await use('read_file', { path: JSON.parse(spelled) })).toBe('1\tx');
  expect(await advice('grep', { pattern: 'x', path: 'src/Café.ts' })).toBe('Did you mean "src/cafe\\u0301.ts"?');
  const edit = { path: 'src/index.js', old_string: 'a', new_string: 'b' };
  expect(await advice('edit_file', edit)).toBe('Did you mean "src/index.ts"?');
  expect(await advice('patch', envelope('*** Delete File: src/idnex.ts'))).toContain('"src/index.ts"?');
  expect(await advice('list_files', { path: 'scr/deep' })).toBe('Did you mean a path in "src"?');
  expect(await advice('read_file', { path: 'other.md' })).toBe('Find the right path with list_files.');
});

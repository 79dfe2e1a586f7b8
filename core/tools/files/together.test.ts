import * as fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { claimPrefix } from '../../support/streams/claims.ts';
import { withInternals } from '../../workspace/internals.ts';
import { host, machines, shell } from '../fixtures/machines.ts';
import { calls, envelope, project } from '../fixtures/project.ts';
import { formatter } from '../format/formatter.ts';

const edit = (old_string, new_string) => ({ path: 'f.txt', old_string, new_string });
const update = (path, from, to) => [`*** Update File: ${path}`, `-${from}`, `+${to}`];

/** A handle with locks of its own, as another process has. */
const apart = (sandbox) => withInternals({ ...sandbox }, {});

/** A handle on which something else happens just before each of the first writes. */
const interrupted = (sandbox, ...others) => ({
  ...apart(sandbox),
  writeFile: (input) => {
    others.shift()?.();
    return sandbox.writeFile(input);
  },
});

test('callers on two machines that edit different lines of one file lose no edit', async () => {
  const lines = Array.from({ length: 16 }, (_, index) => `old ${index}.`);
  const { root, read, tree } = project(host, { 'f.txt': `${lines.join('\n')}\n` });
  const callers = [host, host, shell, shell].map((sandbox) => calls({ sandbox: apart(sandbox), root }));
  await Promise.all(
    lines.map((line, index) => {
      const [{ use }, changed] = [callers[index % 4], line.replace('old', 'new')];
      return index < 8
        ? use('edit_file', edit(line, changed))
        : use('patch', envelope(...update('f.txt', line, changed)));
    }),
  );
  expect(read('f.txt')).toBe(`${lines.join('\n').replaceAll('old', 'new')}\n`);
  expect(Object.keys(tree())).toEqual(['f.txt']);
});

describe.each(machines)('on $name', ({ sandbox }) => {
  test.each([
    ['edit_file', edit('a', 'A'), 'A\r\nb\r\n'],
    ['patch', envelope(...update('f.txt', 'a', 'A')), 'A\r\nb\r\n'],
    ['write_file', { path: 'f.txt', content: 'A\n' }, 'A\r\n'],
  ])('%s builds on what a program wrote after the file was read', async (tool, input, after) => {
    const program = () => fs.writeFileSync(at('f.txt'), 'a\r\nb\r\n');
    const { use, read, at } = project(interrupted(sandbox, program), { 'f.txt': 'a\n' });
    await use(tool, input);
    expect(read('f.txt')).toBe(after);
  });

  test('a write waits for a hold, and not for what a killed process left', async () => {
    const beside = (name) => at(claimPrefix('f.txt') + name);
    const lapse = () => {
      expect(read('f.txt')).toBe('a');
      fs.utimesSync(beside('x.hold.600'), 1, 1);
    };
    const { use, read, at, tree } = project(interrupted(sandbox, undefined, lapse), { 'f.txt': 'a' });
    fs.mkdirSync(beside('x.hold.600'));
    fs.writeFileSync(beside('y.tmp'), 'stale');
    await use('edit_file', edit('a', 'b'));
    expect([read('f.txt'), Object.keys(tree())]).toEqual(['b', ['f.txt']]);
  });
});

test.each([
  ['adds', ['*** Add File: new', '+mine']],
  ['moves', ['*** Update File: old', '*** Move to: new']],
])('a patch never %s a file over one that has just been made', async (_, lines) => {
  const { fail, read, at } = project(
    interrupted(host, () => fs.writeFileSync(at('new'), 'theirs')),
    { old: 'x' },
  );
  expect((await fail('patch', envelope(...lines))).message).toMatch(/new exists already.*was rolled back/);
  expect([read('old'), read('new')]).toEqual(['x', 'theirs']);
});

test('a rollback keeps what another process has written since, and names those files', async () => {
  const other = () => ['a', 'b', 'c'].map((name) => fs.writeFileSync(at(name), 'theirs\n'));
  const { fail, read, at } = project(interrupted(host, undefined, undefined, other), { a: '1\n', c: '1\n' });
  const lines = [...update('a', 1, 2), '*** Add File: b', '+2', ...update('c', 1, 2)];
  expect((await fail('patch', envelope(...lines))).message).toMatch(/c does not fit.*above all b, a/s);
  expect([read('a'), read('b'), read('c')]).toEqual(Array(3).fill('theirs\n'));
});

const formatting = (script, stdin) => ({
  hooks: formatter({
    formatters: [{ name: 'mine', extensions: ['.txt'], stdin, command: (file) => ['sh', '-c', script, 'sh', file] }],
  }),
});

test('a formatter’s output does not replace a later edit', async () => {
  const { use, read } = project(host, {}, formatting('sort; echo c >>"$1"', true));
  expect(await use('write_file', { path: 'f.txt', content: 'b\na\n' })).toContain('changed the file while it ran');
  expect(read('f.txt')).toBe('b\na\nc\n');
});

test.each(machines)('an edit on $name waits for a formatter that works in place', async ({ sandbox }) => {
  const script = 'text=$(sort "$1"); touch began; until [ -e go ]; do sleep 0.01; done; echo "$text" >"$1"';
  const { use, read, root, at } = project(host, {}, formatting(script, false));
  const written = use('write_file', { path: 'f.txt', content: 'b\na\n' });
  await expect.poll(() => fs.existsSync(at('began')), { timeout: 20_000 }).toBe(true);
  const go = () => fs.writeFileSync(at('go'), '');
  await calls({ sandbox: interrupted(sandbox, undefined, go), root }).use('edit_file', edit('b', 'c'));
  go();
  await written;
  expect(read('f.txt')).toBe('a\nc\n');
});

test('a formatter that would change the encoding leaves the file alone', async () => {
  const files = { 'f.txt': Buffer.from('caf\xe9 a', 'latin1') };
  const { use, read } = project(host, files, formatting('echo "caf\ufffd b"', true));
  expect(await use('edit_file', edit(' a', ' b'))).toContain('did not keep the encoding');
  expect(read('f.txt', 'latin1')).toBe('caf\xe9 b');
});

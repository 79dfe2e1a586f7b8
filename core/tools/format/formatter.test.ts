import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { codingTools, formatter, local } from '../../index.ts';
import { eventually, failure } from '../../supervisor/store/fixtures/harness.ts';
import { unwrap } from '../../support/errors/result.ts';
import { sharedView } from '../../workspace/view/view.ts';

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'sandbay-test-')));
const resolver = vi.fn();
const denied = ['prettier', 'oxfmt', 'ruff', 'gofmt', 'rustfmt', 'biome'];
let sandbox;
let strict;

beforeAll(async () => {
  const open = (approvals) => unwrap(local({ directory: join(scratch, 'store'), approvals }).create());
  [sandbox, strict] = await Promise.all([
    open({ resolver, rules: [{ prefix: 'sort', decision: 'ask' }] }),
    open({ rules: denied.map((prefix) => ({ prefix, decision: 'deny' })) }),
  ]);
});
afterAll(async () => {
  await Promise.all([sandbox.destroy(), strict.destroy()]);
  rmSync(scratch, { recursive: true, force: true });
});

function project(files, options = {}, on = sandbox) {
  const root = mkdtempSync(join(scratch, 'project-'));
  const put = (name, content) => {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  };
  for (const [name, content] of Object.entries(files)) put(name, content);
  const events = [];
  const tools = codingTools({
    sandbox: on,
    root,
    hooks: formatter({ onEvent: (event) => events.push(event), ...options }),
  });
  const call = (name, input, signal?) => tools.find((tool) => tool.name === name).execute(input, { signal });
  resolver.mockReset();
  return {
    root,
    put,
    events,
    write: (path, content = 'b\na\n', signal?) => call('write_file', { path, content }, signal),
    patch: (...lines) => call('patch', { patch: ['*** Begin Patch', ...lines, '*** End Patch'].join('\n') }),
    read: (name) => readFileSync(join(root, name), 'utf8'),
    has: (name) => existsSync(join(root, name)),
  };
}

const script = (text, more = {}) => ({
  formatters: [{ name: 'mine', extensions: ['.txt'], command: (file) => ['sh', '-c', text, 'sh', file] }],
  ...more,
});
const sorting = {
  formatters: [
    { name: 'sorter', extensions: ['.txt'], stdin: true, command: () => ['sort'], configFiles: ['sort.txt'] },
  ],
};

test('the real Biome formats the written file and no other, whatever its name', async () => {
  const config = '\uFEFF{\r\n"javascript": {"formatter": {"quoteStyle": "single"}}\r\n}\r\n';
  const { root, write, read, events } = project({ 'biome.json': config, 'package.json': '{}', '-a $(x).ts': 'a( )' });
  mkdirSync(join(root, 'node_modules/.bin'), { recursive: true });
  const biome = fileURLToPath(new URL('../../../node_modules/.bin/biome', import.meta.url));
  symlinkSync(biome, join(root, 'node_modules/.bin/biome'));
  const name = '-[a]* $(x).ts';
  expect(await unwrap(write(name, 'f( "✔ ⚠" )'))).toContain(`biome reformatted ${name}.`);
  expect([read(name), read('-a $(x).ts')]).toEqual(["f('✔ ⚠');\n", 'a( )']);
  expect(await unwrap(write('clean.ts', 'f();\n'))).not.toContain('biome');
  expect(await unwrap(write('broken.ts', 'f( ('))).toContain('biome could not format broken.ts');
  expect(read('broken.ts')).toBe('f( (');
  expect(events.map(({ type }) => type)).toEqual(['rewrote', 'failed']);
  expect(resolver).not.toHaveBeenCalled();
});

test.each([
  ['prettier', 'a.md', { '.prettierrc.yaml': '' }],
  ['prettier', 'A.TS', { 'package.json': '\uFEFF{\r\n"prettier": {}\r\n}\r\n', 'biome.json': '' }],
  ['biome', 'a.ts', { 'package.json': '{ broken', 'biome.jsonc': '' }],
  ['oxfmt', 'a.ts', { 'package.json': '{"devDependencies": {"oxfmt": "1"}}' }],
  ['ruff', 'a.py', { 'pyproject.toml': '\uFEFF[tool.ruff.format]\r\n' }],
  ['gofmt', 'a.go', { 'go.mod': '' }],
  ['rustfmt', 'src/a.rs', { 'Cargo.toml': '' }],
  [undefined, 'a.py', { 'pyproject.toml': '# [tool.ruff]\n[tool.ruffle]\n' }],
  [undefined, 'a.md', { 'biome.json': '' }],
])('%s is chosen for %s, and a rule that denies it keeps the write', async (name, file, files) => {
  const { write, read, events } = project(files, {}, strict);
  const result = await unwrap(write(file));
  expect(events.map((event) => [event.type, event.formatter])).toEqual(name ? [['skipped', name]] : []);
  expect(result.includes('did not run')).toBe(name !== undefined);
  expect(read(file)).toBe('b\na\n');
});

test('a broken package.json is named, and so is a bad option', async () => {
  expect(await unwrap(project({ 'package.json': '{' }).write('a.ts'))).toContain('package.json is not valid JSON');
  expect((await failure(project({}, { timeoutMs: 0 }).write('a.ts'))).message).toContain('`timeoutMs` must be');
});

test('the user’s formatter comes first where `when` says so, and the built-in ones can be turned off', async () => {
  const when = ({ files }) => files.includes('sorted');
  const formatters = [{ ...sorting.formatters[0], extensions: ['.go'], when }];
  const { write, put, events } = project({ 'go.mod': '' }, { formatters }, strict);
  await unwrap(write('a.go'));
  put('sorted', '');
  await unwrap(write('a.go'));
  expect(events.map((event) => event.formatter)).toEqual(['gofmt', 'sorter']);
  expect(await unwrap(project({ 'go.mod': '' }, { builtins: false }, strict).write('a.go'))).not.toContain('gofmt');
});

test.each([
  ['echo half >"$1"; exec sleep 600', 'did not finish within 300 ms', 300],
  ['rm -- "$1"; echo bad syntax >&2; exit 2', 'exited with code 2. bad syntax', undefined],
  [': >"$1"', 'result was empty', undefined],
  ['exec no-such-formatter', 'not installed', undefined],
])('after `%s` the write stands, undamaged', async (text, reason, timeoutMs) => {
  const onEvent = vi.fn(() => Promise.reject(new Error('ignored')));
  const { write, read } = project({}, script(text, { timeoutMs, onEvent }));
  expect(await unwrap(write('a.txt'))).toContain(reason);
  expect(read('a.txt')).toBe('b\na\n');
  expect(onEvent).toHaveBeenCalledExactlyOnceWith(expect.objectContaining({ type: 'failed', formatter: 'mine' }));
});

test('what a formatter printed cannot steer the terminal through its event', async () => {
  const { write, events } = project({}, script("printf 'a\\rb\\bc' >&2; exit 1"));
  await unwrap(write('a.txt'));
  expect(events[0].message).toContain('a\\u{d}b\\u{8}c');
});

test('an abort puts the file back, and never over a later write', async () => {
  const { write, read } = project({}, script('grep -q later "$1" || { echo half >"$1"; exec sleep 600; }'));
  const abortMidway = async (name) => {
    const controller = new AbortController();
    const pending = write(name, 'whole', controller.signal);
    await eventually(() => expect(read(name)).toBe('half\n'));
    controller.abort();
    expect((await failure(pending)).code).toBe('Aborted');
  };
  await abortMidway('a.txt');
  await unwrap(write('a.txt', 'later'));
  await abortMidway('b.txt');
  await eventually(() => expect(read('b.txt')).toBe('whole'));
  expect(read('a.txt')).toBe('later');
});

test('one question covers a patch and its formatter, and a decline writes nothing', async () => {
  const { patch, read, has, events } = project({ 'old.txt': 'x\n' }, sorting, sharedView(sandbox, []));
  const lines = ['*** Add File: a.txt', '+b', '+a', '*** Add File: b.txt', '+d', '+c', '*** Delete File: old.txt'];
  resolver.mockReturnValueOnce('decline').mockImplementationOnce(() => (has('a.txt') ? 'decline' : 'accept'));
  expect((await failure(patch(...lines))).code).toBe('Declined');
  expect(['a.txt', 'b.txt', 'old.txt'].map(has)).toEqual([false, false, true]);
  await unwrap(patch(...lines));
  expect([read('a.txt'), read('b.txt'), has('old.txt'), events.length]).toEqual(['a\nb\n', 'c\nd\n', false, 2]);
  await unwrap(patch('*** Delete File: a.txt', '*** Update File: b.txt', '*** Move to: b.md'));
  expect(resolver).toHaveBeenCalledTimes(2);
  expect(resolver.mock.calls[0][0].reason).toMatch(/^patch changes a.txt, b.txt, old.txt, and then sorter would run/);
});

test('an answer for the session lasts until the configuration changes', async () => {
  const { write, put, read } = project({ 'sort.txt': '1' }, sorting);
  resolver.mockReturnValue('acceptForSession');
  const asks = async (name) => {
    resolver.mockClear();
    await unwrap(write(name));
    return resolver.mock.calls.length;
  };
  expect([await asks('a.txt'), await asks('deep/b.txt')]).toEqual([1, 0]);
  put('deep/sort.txt', '2');
  expect([await asks('a.txt'), await asks('deep/b.txt'), await asks('deep/c.txt')]).toEqual([0, 1, 0]);
  expect([await asks('sort.txt'), await asks('sort.txt')]).toEqual([1, 1]);
  expect(resolver.mock.calls[0][0].reason).toContain("changes the formatter's configuration: sort.txt");
  expect([await asks('a.txt'), await asks('a.txt'), read('a.txt')]).toEqual([1, 0, 'a\nb\n']);
});

test('a configuration that changes while the question is open is not run', async () => {
  const { write, put, read } = project({}, sorting);
  resolver.mockImplementation(() => put('sort.txt', 'new') ?? 'accept');
  expect(await unwrap(write('a.txt'))).toContain('configuration changed after it was approved');
  expect(read('a.txt')).toBe('b\na\n');
  expect(resolver).toHaveBeenCalledOnce();
});

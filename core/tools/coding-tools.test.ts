import { expect, test } from 'vitest';
import { createWorkspace, hostRepository } from '../index.ts';
import { unwrap } from '../support/errors/result.ts';
import { bench } from '../workspace/fixtures/repository.ts';
import { hasUnreadChanges } from '../workspace/fixtures/unread.ts';
import { calls, envelope, project } from './fixtures/project.ts';

const scratch = bench();
const sandbox = await scratch.sandbox();
const write = (path, content = 'x') => ({ path, content });

test('bad input, bad options and an early abort come back as errors', async () => {
  const { fail, tree } = project(sandbox);
  expect(await fail('read_file', { file: 'f' })).toMatchObject({
    code: 'InvalidInput',
    operation: 'read_file',
    message: expect.stringContaining('path, offset, limit'),
  });
  expect((await fail('write_file', 'f')).code).toBe('InvalidInput');
  expect((await fail('write_file', write('f'), AbortSignal.abort())).code).toBe('Aborted');
  expect(tree()).toEqual({});
  for (const options of [undefined, {}, { sandbox: {} }, { checkout: {} }, { sandbox, hooks: { onWrite() {} } }]) {
    expect((await calls(options).fail('list_files')).message).toMatch(/^codingTools: /);
  }
});

test('hooks run in order, with real paths and one context for each call', async () => {
  const log: string[] = [];
  const contexts = new Set();
  const hooks = ['1', '2'].map((id) => {
    const hook = (name) => (path, context) => {
      contexts.add(context);
      log.push(`${name}${id} ${path.slice(context.root.length)} ${Object.keys(tree()).length}`);
      return name === 'before' ? undefined : `${name}${id}`;
    };
    return { beforeWrite: hook('before'), afterWrite: hook('after'), afterRead: hook('read') };
  });
  const { use, link, tree, at, root } = project(sandbox, { f: 'a\n', gone: '' }, { hooks });
  link('link', 'f');
  const text = await use('patch', envelope('*** Update File: link', '-a', '+b', '*** Delete File: gone'));
  expect(text).toBe('Updated f\nDeleted gone\n\nafter1\n\nafter2');
  expect(log.join()).toBe('before1 /f 3,before2 /f 3,before1 /gone 3,before2 /gone 3,after1 /f 2,after2 /f 2');
  expect([...contexts]).toMatchObject([{ root, tool: 'patch', paths: [at('f'), at('gone')] }]);
  expect(await use('read_file', { path: 'link' })).toBe('1\tb\n\nread1\n\nread2');
});

test('one refusal fails a whole patch, and a hook that throws fails its call and frees the lock', async () => {
  const hooks = {
    beforeWrite: (path) => (path.endsWith('.gen') ? { refuse: 'It is generated.' } : undefined),
    afterWrite: () => Promise.reject(new Error('Out of ink.')),
  };
  const { use, fail, tree } = project(sandbox, {}, { hooks });
  expect(await fail('patch', envelope('*** Add File: a', '+x', '*** Add File: b.gen', '+x'))).toMatchObject({
    code: 'Declined',
    message: expect.stringMatching(/b\.gen.*It is generated/),
  });
  expect(tree()).toEqual({});
  expect((await fail('write_file', write('a'))).message).toMatch(/write itself was done.*Out of ink/);
  expect(await use('read_file', { path: 'a' })).toBe('1\tx');
});

test('edits from two toolsets, through a link and in opposite orders, all apply', async () => {
  const numbers = [...Array(8).keys()];
  const content = numbers.map((n) => `old${n}\n`).join('');
  const { root, link, read, use } = project(sandbox, { a: content, b: content });
  link('alias', 'a');
  const other = calls({ sandbox, root });
  const update = (n, ...paths) =>
    envelope(...paths.flatMap((path) => [`*** Update File: ${path}`, `-old${n}`, `+${n}`]));
  await Promise.all(
    numbers.map((n) => (n % 2 ? use('patch', update(n, 'a', 'b')) : other.use('patch', update(n, 'b', 'alias')))),
  );
  expect([read('a'), read('b')]).toEqual(Array(2).fill(content.replaceAll('old', '')));
});

test('afterWrite holds the lock, beforeWrite does not wait for it, and an abort leaves the queue', async () => {
  const release = Promise.withResolvers<void>();
  const seen = { asked: 0, written: 0 };
  const hooks = {
    beforeWrite: () => void seen.asked++,
    afterWrite: () => (seen.written++ === 0 ? release.promise : undefined),
  };
  const { use, fail, read } = project(sandbox, { f: '' }, { hooks });
  const first = use('write_file', write('f', 'first'));
  await expect.poll(() => seen.written).toBe(1);
  const controller = new AbortController();
  const aborted = fail('write_file', write('f', 'aborted'), controller.signal);
  await expect.poll(() => seen.asked).toBe(2);
  controller.abort();
  expect((await aborted).code).toBe('Aborted');
  const last = use('write_file', write('f', 'last'));
  await expect.poll(() => seen.asked).toBe(3);
  await use('write_file', write('other'));
  expect(read('f')).toBe('first');
  release.resolve();
  await Promise.all([first, last]);
  expect(read('f')).toBe('last');
});

test('hooks that call the tools cannot deadlock', async () => {
  const [bothHold, bothAsked] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  const seen = { holding: 0, asked: 0 };
  const afterWrite = async (path) => {
    if (++seen.holding === 2) bothHold.resolve();
    await bothHold.promise;
    const { code } = await fail('read_file', { path: path.endsWith('/a') ? 'b' : 'a' });
    if (++seen.asked === 2) bothAsked.resolve();
    await bothAsked.promise;
    return `${await use('read_file', { path })} ${code}`;
  };
  const { use, fail } = project(sandbox, {}, { hooks: { afterWrite } });
  const results = await Promise.all(['a', 'b'].map((path) => use('write_file', write(path))));
  for (const text of results) expect(text).toContain('1\tx Unavailable');
});

test('over a checkout, changes shows the work and leaves it unread', async () => {
  const workspace = createWorkspace({ source: hostRepository({ path: scratch.repository() }) });
  const checkout = await unwrap(workspace.open({ sessionId: 's', sandbox }));
  const { use, fail } = calls({ checkout });
  expect(calls({ sandbox }).tools.map(({ name }) => name)).not.toContain('changes');
  expect(await use('changes')).toBe('[No changes.]');
  await use('edit_file', { path: 'README.md', old_string: 'hello', new_string: 'bye' });
  await use('write_file', write('[big]', 'line\n'.repeat(3000)));
  expect(await use('changes', { path: 'README.md' })).toMatch(/^diff --git.*\n-hello\n\+bye$/s);
  expect(await use('changes')).toMatch(/diff is cut.*2 files:\]\nmodified README.md\nadded \[big\]$/);
  expect(await unwrap(hasUnreadChanges(sandbox))).toBe(true);
  expect((await fail('write_file', write('.git'))).code).toBe('PermissionDenied');
  await unwrap(checkout.suspend());
  expect((await fail('write_file', write('f'))).code).toBe('Closed');
  expect(await use('list_files')).toBe('README.md\n[big]');
});

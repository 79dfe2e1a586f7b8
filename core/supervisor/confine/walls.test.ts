import { existsSync, readdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { runtimeDirectory } from '../../machine/host/start/runtime-directory.ts';
import { unwrap } from '../../support/errors/result.ts';
import { failure } from '../store/fixtures/harness.ts';
import { git, output, scene, succeeding } from './fixtures/harness.ts';

describe.skipIf(process.platform !== 'linux')('the walls of a jail, which needs Linux', () => {
  test('root, HOME and /tmp are writable and kept; the system is read-only; the record and sockets are absent', async () => {
    const { at, create, provider } = scene();
    const sandbox = await create();
    await output(sandbox, 'echo 1 > a; echo 2 > ~/a; echo 3 > /tmp/a');
    const closed = [
      ...['/', '/usr', '/etc', '..', '/run/sandbay/host.cjs', '/proc/sys/kernel/hostname'].map(
        (path) => `test -w ${path}`,
      ),
      ...[at('store/a/sandbox.json'), runtimeDirectory()].map((path) => `test -e ${path}`),
      'test -f /etc/shadow',
    ];
    expect(await succeeding(sandbox, closed)).toEqual([]);
    await unwrap(sandbox.stop());
    expect(await output(await unwrap(provider().resume({ id: 'a' })), 'cat a ~/a /tmp/a')).toBe('1\n2\n3\n');
  });

  test('options add and hide paths, which cannot be moved aside, and a resume keeps them', async () => {
    const { at, create, provider } = scene({
      'docs/a': 'a',
      'docs/keys/k': 'k',
      'out/deep/.env': 'e',
      'out/deep/b': 'b',
    });
    symlinkSync(at('docs'), at('alias'));
    const walls = { readable: [at('alias')], writable: [at('out')], hidden: [at('docs/keys'), at('out/deep/.env')] };
    await unwrap((await create(walls)).stop());
    const sandbox = await unwrap(provider().resume({ id: 'a' }));
    const open = [`cat ${at('alias/a')}`, `touch ${at('out/deep/new')}`];
    const closed = [
      `touch ${at('docs/a')}`,
      `cat ${at('alias/keys/k')}`,
      `cat ${at('out/deep/.env')}`,
      `mv ${at('out/deep')} ${at('out/moved')}`,
    ];
    expect(await succeeding(sandbox, [...open, ...closed])).toEqual(open);
    expect((await sandbox.writeFile({ path: at('docs/a'), content: '' })).isErr()).toBe(true);
    expect((await sandbox.readFile({ path: at('out/deep/.env') })).isErr()).toBe(true);

    await unwrap(provider(walls).resume({ id: 'a' }));
    expect((await failure(provider({ hidden: [at('docs/a')] }).resume({ id: 'a' }))).message).toMatch(
      /keeps its walls/,
    );
    await unwrap(sandbox.stop());
    renameSync(at('out'), at('elsewhere'));
    symlinkSync(at('elsewhere'), at('out'));
    expect((await failure(provider().resume({ id: 'a' }))).message).toMatch(/out is gone, or is now a symbolic link/);
  });

  test('paths that cannot be honoured are refused by name', async () => {
    const { at, commit, provider } = scene({ 'project/a': '' });
    const root = commit('project');
    for (const [options, message] of [
      [{ hidden: [at('typo')] }, /typo in `hidden`/],
      [{ readable: ['/tmp'] }, /`readable` cannot name \/tmp/],
      [{ root, writable: [at('project/.git/objects')] }, /always read-only/],
      [{ root, hidden: [root] }, /it is in `hidden`/],
    ] as const) {
      expect((await failure(provider(options).create())).message).toMatch(message);
    }
    expect(await unwrap(provider().list())).toEqual([]);
  });

  test('a root that holds the store shows only its own folders of it', async () => {
    const { scratch, create } = scene();
    expect(await output(await create({ root: scratch }), 'ls store/a; mv store moved || echo held')).toBe(
      'home\ntmp\nheld\n',
    );
  });

  test('a toolchain on PATH brings its libraries and link targets, but not its parent', async () => {
    const { at, create } = scene({
      'tool/bin/one': '#!/bin/sh\ncat "$(dirname "$0")/../lib/data"',
      'tool/lib/data': 'one\n',
      'tool/credentials': 'secret',
      'other/bin/two': '#!/bin/sh\necho two',
    });
    symlinkSync(at('other/bin/two'), at('tool/bin/two'));
    vi.stubEnv('PATH', `${at('tool/bin')}:${process.env.PATH}`);
    const script = `one; two; cat ${at('tool/credentials')}; touch ${at('tool/bin/one')} || echo read-only`;
    expect(await output(await create(), script)).toBe('one\ntwo\nread-only\n');
  });

  test('a project’s .git is read-only and unmovable, and no stub appears, also when a command is killed', async () => {
    const { commit, create } = scene({ 'project/a': 'a\n' });
    const root = commit('project');
    const sandbox = await create({ root });
    const job = await unwrap(sandbox.spawn({ command: 'sleep 300' }));
    expect(git(root, 'status', '--porcelain', '--ignored')).toBe('');
    await unwrap(job.kill());
    expect(readdirSync(root).sort()).toEqual(['.git', 'a']);
    expect(
      await succeeding(sandbox, ['touch .git/commondir', 'touch .git/config', 'mv .git moved', 'ln .git/config c']),
    ).toEqual([]);
    expect((await sandbox.writeFile({ path: '.git/hooks/pre-commit', content: '' })).isErr()).toBe(true);
    expect(await output(sandbox, 'echo b >> a; git status --porcelain')).toBe(' M a\n');
    await unwrap(sandbox.destroy());
    expect(readFileSync(`${root}/a`, 'utf8')).toBe('a\nb\n');
  });

  test('a linked worktree’s git directories are read-only, and a .git file cannot claim another’s', async () => {
    const { at, commit, create, provider } = scene({ 'main/a': 'a\n', 'claim/a': '' });
    git(commit('main'), 'worktree', 'add', at('linked'));
    const sandbox = await create({ root: at('linked') });
    const closed = [
      'touch .git',
      'rm .git',
      `touch ${at('main/.git/config')}`,
      `touch ${at('main/.git/worktrees/linked/commondir')}`,
      `cat ${at('main/a')}`,
    ];
    expect(await succeeding(sandbox, ['git log', ...closed])).toEqual(['git log']);
    writeFileSync(at('claim/.git'), `gitdir: ${at('main/.git')}\n`);
    expect((await failure(provider({ root: at('claim') }).create())).message).toMatch(/does not point back/);
    expect(existsSync(at('linked/.git'))).toBe(true);
  });
});

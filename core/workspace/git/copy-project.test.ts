import { expect, test } from 'vitest';
import { unwrap } from '../../support/errors/result.ts';
import { bench, sh } from '../fixtures/repository.ts';
import { copyProject } from './copy-project.ts';

const { directory, repository, sandbox: newSandbox } = bench();
const sandbox = await newSandbox();

async function copied(path: string): Promise<string> {
  const target = directory();
  await unwrap(copyProject(sandbox, { path, directory: target, signal: undefined }));
  return target;
}

test('a repository arrives with its history and uncommitted changes, and is only read', async () => {
  const path = repository('for f in a b c; do echo $f >$f; done; echo .env >.gitignore');
  sh(path, 'git checkout -qb topic; git update-index --split-index; git update-index --assume-unchanged c');
  sh(path, 'echo more >>a; rm b; echo hidden >c; echo new >new; echo key >.env');
  const state = () => sh(path, 'find .git -type f -exec cksum {} + | sort');
  const before = state();
  const copy = await copied(path);
  expect(state()).toBe(before);
  expect(sh(copy, 'git fsck --no-dangling; git status -sb --ignored')).toBe('## topic\n M a\n D b\n M c\n?? new');
  expect(sh(copy, 'git rev-parse HEAD')).toBe(sh(path, 'git rev-parse HEAD'));
});

test('a shallow, detached clone arrives with the repository inside it', async () => {
  const origin = repository();
  sh(origin, 'git commit -qm second --allow-empty');
  const path = directory();
  sh(path, `git clone -q --depth 1 "file://${origin}" .; git checkout -q --detach; git clone -q "${origin}" inner`);
  expect(sh(await copied(path), 'git log --format=%s; cat inner/README.md')).toBe('second\nhello');
});

test.each([
  ['a plain folder', ''],
  ['a repository with no commit', 'git init -q app'],
  ['a folder in a repository', 'git init -q; echo out >out; git add out; git commit -qm first'],
  ['a folder that its repository ignores', 'git init -q; echo app >.gitignore'],
])('%s becomes a first commit', async (_, script) => {
  const top = directory();
  sh(top, `mkdir app; echo a >app/a; echo key >app/.env; echo .env >app/.gitignore; ${script}`);
  const copy = await copied(`${top}/app`);
  expect(sh(copy, 'git ls-files; git status -s --ignored; git rev-list --count HEAD')).toBe('.gitignore\na\n1');
});

test('a missing folder, and a directory that has files, are refused by name', async () => {
  await expect(copied(`${directory()}/missing`)).rejects.toThrow(/no folder at .*missing/);
  const input = { path: repository(), directory: repository(), signal: undefined };
  await expect(unwrap(copyProject(sandbox, input))).rejects.toThrow('is not empty');
});

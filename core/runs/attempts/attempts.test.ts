import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { limits } from '../../../spec/limits.ts';
import { readCount } from './attempts.ts';
import { editedTests } from './edited-tests.ts';
import { verdictOf, winnerOf } from './judge.ts';
import { countLines } from './size.ts';

test('a count past the limit, or no count, is refused', () => {
  expect(readCount(`${limits.attempts}`)).toBe(limits.attempts);
  for (const text of [`${limits.attempts + 1}`, '0', '-1', '1.5', '1e1', 'three']) {
    expect(() => readCount(text)).toThrow(`from 1 to ${limits.attempts}`);
  }
});

const [ok, bad, late] = [{ exitCode: 0 }, { exitCode: 1 }, { outcome: 'timedOut', exitCode: 124 }];

test.each([
  [ok, ok, 1, 'passed'],
  [ok, bad, 1, 'failed'],
  [ok, ok, 0, 'unchanged'],
  [bad, ok, 1, 'programFailed'],
  [late, ok, 1, 'programTimedOut'],
  [ok, late, 1, 'checkTimedOut'],
])('the program %j and the check %j, with %i files, are %s', (program, check, files, verdict) => {
  expect(verdictOf({ program, check, change: { files } })).toBe(verdict);
});

test('a binary file has a size, and of equals one that left the tests alone wins', () => {
  const made = (id, insertions, binaryLines, tests) => ({
    id,
    result: 'passed',
    change: { files: 1, insertions, deletions: 0, binaryLines },
    editedTests: tests,
  });
  expect(winnerOf([made('a', 0, 90, []), made('b', 2, 0, ['t']), made('c', 2, 0, []), made('d', 2, 0, [])]).id).toBe(
    'c',
  );
});

test('lines that look like a patch’s own are counted, however the patch is cut up', async () => {
  const text = 'diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1,2 +1,2 @@\n same\n--- old\n+++ new\n+more\n';
  const patch = Buffer.from(`${text}diff --git a/b b/b\nGIT binary patch\nliteral 1\n+abc\n`);
  for (const chunks of [[patch], [...patch].map((byte) => Uint8Array.of(byte))]) {
    expect(await countLines(Readable.from(chunks))).toEqual({ insertions: 2, deletions: 1, binaryLines: 2 });
  }
});

test('tests, their settings and what the check leads to count as edited tests, and a new dependency does not', async () => {
  const scripts = { test: 'npm run unit', unit: 'CI=1 node --test ./tools/verify.js && grep -q x a.js' };
  const files = {
    before: { 'app/package.json': { scripts }, 'b/package.json': { scripts } },
    after: {
      'app/package.json': { scripts, dependencies: { a: '1' } },
      'b/package.json': { scripts: { test: 'true' } },
    },
  };
  const edited = ['a.test.ts', 'x_test.go', 'test_x.py', 'tests/x.rs', 'FooTest.java', 'vitest.config.ts'];
  edited.push('app/tools/verify.js', 'b/package.json');
  const paths = [...edited, 'app/package.json', 'app/a.js', 'latest.js', 'src/contest/a.ts', 'tools/verify.js'];
  const read = async (path, when) => `\uFEFF${JSON.stringify(files[when][path])}`;
  expect(await editedTests({ paths, read }, 'npm test', 'app')).toEqual(edited);
});

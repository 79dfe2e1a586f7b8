import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { removeTree } from './remove-tree.ts';

test('a tree deeper than a path can be long is removed, and no link is followed', async () => {
  const scratch = mkdtempSync(join(tmpdir(), 'sandbay-remove-'));
  onTestFinished(() => rmSync(scratch, { recursive: true }));
  const cwd = join(scratch, 'tree');
  for (const path of [cwd, join(scratch, 'kept/inner')]) mkdirSync(path, { recursive: true });
  // It grows at the top, so that no call needs a long path.
  const script = 'mkdir a; ln -s "$1" a/link; for n in $(seq 24); do mkdir b; mv a "b/$2"; mv b a; done; chmod 500 a';
  execFileSync('sh', ['-ec', script, 'sh', join(scratch, 'kept'), 'd'.repeat(200)], { cwd });
  await removeTree(cwd);
  expect(readdirSync(scratch, { recursive: true })).toEqual(['kept', 'kept/inner']);
});

import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { inlineShell } from './inline-shell.ts';

function built(files) {
  const folder = mkdtempSync(join(tmpdir(), 'sandbay-inline-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  inlineShell(folder);
  return folder;
}

test('a program holds what it includes, and neither comments nor indentation', async () => {
  const folder = built({
    'base.sh': '# Shared.\necho base\n',
    'part.sh': '. ./base.sh\n\necho part\n',
    'main.sh': '. ./part.sh\n. ./base.sh\n(\n  . ./base.sh\n  cat <<END\n  # kept\n\nEND\n  # dropped\n)\n',
    'removed.sh.ts': '',
  });
  const { default: script } = await import(join(folder, 'main.sh.ts'));
  expect(script).toBe('echo base\necho part\n(\necho base\ncat <<END\n  # kept\n\nEND\n)\n');
  expect(execFileSync('sh', ['-c', script], { encoding: 'utf8' })).toBe('base\npart\nbase\n  # kept\n\n');
  expect(existsSync(join(folder, 'removed.sh.ts'))).toBe(false);
});

test('an inclusion that cannot be inlined fails the build', () => {
  expect(() => built({ 'main.sh': 'true && . ./base.sh\n' })).toThrow('a line of its own');
  expect(() => built({ 'main.sh': '. ./missing.sh\n' })).toThrow('missing.sh');
});

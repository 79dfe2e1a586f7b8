import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';

const page = readFileSync(join(import.meta.dirname, 'troubleshooting.md'), 'utf8');
const messages = [...page.matchAll(/^\| `([^`]+)` \|/gm)].map(([, message]) => message);

const isInSource = (message) =>
  spawnSync('grep', ['-rqF', '--include=*.ts', '--exclude=*.test.ts', '-e', message, 'core', 'bindings'], {
    cwd: join(import.meta.dirname, '..'),
  }).status === 0;

test('each message that the page explains is one that Sandbay has', () => {
  expect(messages).not.toEqual([]);
  expect(messages.filter((message) => !isInSource(message))).toEqual([]);
});

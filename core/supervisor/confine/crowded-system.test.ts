import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { copyForAnyUser } from './fixtures/stranger.ts';

const script = `
mkdir layers; mount -t tmpfs tmpfs layers
for top in usr etc; do
  mkdir layers/$top layers/$top-work
  mount -t overlay -o "lowerdir=/$top,upperdir=layers/$top,workdir=layers/$top-work" overlay /$top
done
"$@" "$PWD/none" fill
"$@" "$PWD/root" root
setpriv --bounding-set -sys_admin "$@" "$PWD/contained" contained
setpriv --reuid 65534 --regid 65534 --clear-groups "$@" "$PWD/user" user`;

test('projects, homes and root’s files in /usr and /etc stay out, whoever starts the jail', {
  timeout: 90_000,
}, async ({ skip }) => {
  const mayMount = process.getuid?.() === 0 && !(await execa({ reject: false })`unshare --mount true`).failed;
  skip(!mayMount, 'Only root, on Linux, can give the test a /usr and an /etc of its own.');
  const cwd = mkdtempSync(join(tmpdir(), 'sandbay-test-'));
  onTestFinished(() => rmSync(cwd, { recursive: true, force: true }));
  chmodSync(cwd, 0o777);
  const source = join(import.meta.dirname, 'fixtures/crowded-system.ts');
  const { node, program, PATH } = await copyForAnyUser(source, join(cwd, '.tools'));
  const args = ['--mount', '--propagation', 'private', 'sh', '-ec', script, 'sh', node, program];
  const { stdout } = await execa('unshare', args, { cwd, env: { PATH }, extendEnv: false, lines: true });
  const held = { leaked: [], missing: [], written: true, afterSave: 'ConnectionLost' };
  expect(stdout.map((line) => JSON.parse(line))).toEqual([
    { step: 'root', ...held, stdout: 'tool\nroots-tool\nwrote\ngit\n' },
    { step: 'contained', ...held, stdout: 'tool\nroots-tool\nwrote\ngit\n' },
    { step: 'user', ...held, stdout: 'tool\ngit\n' },
  ]);
});

import { closeSync, existsSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { sh, user } from './fixtures/user.ts';

test('run gives output on stderr, a patch that applies on stdout, the exit code, and leaves nothing', async () => {
  const { start, git, repo, ids } = user();
  const script = 'cat > piped; printf "\\0\\377" > binary; echo "$A $MINE [$OTHER]"; exit 7';
  const { child, done } = start(['run', '--env', 'A=b=c', '--env', 'MINE', ...sh(script)]);
  child.stdin.end('from stdin');
  const { code, stdout, stderr } = await done;
  expect({ code, stderr }).toEqual({
    code: 7,
    stderr: expect.stringMatching(/^b=c passed \[]\n.*`sandbay apply .*\n$/),
  });
  expect(git(['status', '--porcelain'])).toBe('');
  git(['apply'], stdout);
  expect(readFileSync(join(repo, 'piped'), 'utf8')).toBe('from stdin');
  expect([...readFileSync(join(repo, 'binary'))]).toEqual([0, 255]);
  expect(await ids()).toEqual([]);
});

test.each([
  ['SIGINT', 130],
  ['SIGTERM', 143],
])('%s ends the command, and the patch holds its last work', async (signal, code) => {
  const { start, repo, ids } = user();
  const script = 'trap "echo farewell > last; exit 0" INT TERM; echo ready; while :; do sleep 1; done';
  const { child, seen, done } = start(['run', '--out', 'x.patch', ...sh(script)]);
  await vi.waitFor(() => expect(seen.stderr).toContain('ready'), 30_000);
  child.kill(signal);
  expect(await done).toMatchObject({ code, stdout: '' });
  expect(readFileSync(join(repo, 'x.patch'), 'utf8')).toContain('+farewell');
  expect(await ids()).toEqual([]);
});

test('background jobs have ended before the patch is taken', { tags: 'thorough' }, async () => {
  const job = '(trap "echo ended > job; exit" TERM; : > up; while :; do sleep 1; done) > /dev/null 2>&1 &';
  const { code, stdout } = await user().sandbay('run', ...sh(`${job} until [ -e up ]; do sleep 0.05; done`));
  expect(code).toBe(0);
  expect(stdout).toContain('+ended');
});

test('a timeout gives 124 and the patch so far, also as JSON', async () => {
  const { code, stdout } = await user().sandbay('run', '--json', '--timeout', '1', ...sh('echo early > a; sleep 60'));
  const result = JSON.parse(stdout);
  expect([code, result.outcome, result.kept]).toEqual([124, 'timedOut', false]);
  expect(atob(result.patchBase64)).toContain('+early');
});

test('a timeout gives the patch although the command keeps stopping its host', { tags: 'thorough' }, async () => {
  const script = 'echo early > a; trap "" TERM; while :; do kill -STOP $PPID; done';
  const { code, stdout } = await user().sandbay('run', '--timeout', '1', ...sh(script));
  expect([code, stdout]).toEqual([124, expect.stringContaining('+early')]);
});

test('a missing program gives 127', async () => {
  const { sandbay, ids } = user();
  const stderr = expect.stringContaining('no-such-program');
  expect(await sandbay('run', '--', 'no-such-program')).toEqual({ code: 127, stdout: '', stderr });
  expect(await ids()).toEqual([]);
});

test('a closed stdout keeps the sandbox, which rm refuses until diff has given the patch', async () => {
  const { start, sandbay, ids } = user();
  const { child, done } = start(['run', '--id', 'box', ...sh('echo work > a')]);
  child.stdout.destroy();
  expect(await done).toMatchObject({ code: 123, stderr: expect.stringContaining('`sandbay diff box`') });
  expect(await sandbay('rm', 'box')).toMatchObject({ code: 125, stderr: expect.stringContaining('--force') });
  expect((await sandbay('diff', 'box')).stdout).toContain('+work');
  expect((await sandbay('rm', 'box')).code).toBe(0);
  expect(await ids()).toEqual([]);
});

test.runIf(existsSync('/dev/full'))(
  'a full disk keeps the sandbox (needs /dev/full)',
  { tags: 'thorough' },
  async () => {
    const { start, ids } = user();
    const full = openSync('/dev/full', 'w');
    const { done } = start(['run', '--id', 'box', ...sh('echo work > a')], full);
    closeSync(full);
    expect(await done).toMatchObject({ code: 123, stderr: expect.stringContaining('no space left') });
    expect(await ids()).toEqual(['box']);
  },
);

test('an --out whose directory goes away during the run keeps the sandbox', { tags: 'thorough' }, async () => {
  const { sandbay, git, repo, ids } = user();
  git(['init', '-q', 'gone']);
  const flags = ['--on', 'local', '--id', 'box', '--json', '--out', 'gone/x.patch', '--env', `GONE=${repo}/gone`];
  const { code, stdout } = await sandbay('run', ...flags, ...sh('echo work > a; mv "$GONE" "$GONE-2"'));
  expect([code, JSON.parse(stdout).error.kept]).toEqual([123, 'box']);
  expect(await ids()).toEqual(['box']);
});

test.each([
  [['--out', 'missing/x.patch'], /--out.*missing\/x.patch/],
  [['--out', '.'], /--out.*directory/],
  [['--timeout', 'soon'], /--timeout.*90s.*"soon"/],
  [['--env', 'UNSET'], /--env UNSET.*not set/],
  [['--on', 'moon'], /--on must be native or local/],
  [['--id', 'a/b'], /--id.*"a\/b"/],
  [['--ref', 'nowhere'], /nowhere/],
  [['--kep'], /no flag --kep.*--keep/],
  [['--out', '--keep'], /--out needs a value/],
  [['npm'], /after `--`/],
])('run %j is refused before anything runs', async (flags, message) => {
  const { sandbay, home, ids } = user();
  // In a jail, a program that did run could not leave its mark.
  const result = await sandbay('run', '--on', 'local', ...flags, '--', 'touch', join(home, 'ran'));
  expect(result).toEqual({ code: 125, stdout: '', stderr: expect.stringMatching(message) });
  expect(existsSync(join(home, 'ran'))).toBe(false);
  expect(await ids()).toEqual([]);
});

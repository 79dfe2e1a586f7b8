import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { toolchain } from '../../core/places/ssh/fixtures/tools.ts';
import { driven } from '../../core/sandbox/terminal/fixtures/driven.ts';
import { unwrap } from '../../core/support/errors/result.ts';
import { onlyIfThorough } from '../../scripts/fixtures/thorough.ts';
import { allCommands } from './commands/index.ts';
import { candidates } from './completion/candidates.ts';
import { cli, sh, user } from './fixtures/user.ts';
import { statView, viewOf } from './patch-view.ts';
import { sandboxTable } from './sandbox-table.ts';

/** Gives what starts a program on a terminal, with `sandbay` on its PATH. */
async function terminalOf({ home, provider, repo, env }) {
  const bin = join(home, 'bin');
  mkdirSync(bin);
  writeFileSync(join(bin, 'sandbay'), '#!/bin/sh\nexec "$NODE" "$CLI" "$@"\n', { mode: 0o755 });
  const outer = await unwrap(provider.create({ id: 'outer-box' }));
  onTestFinished(() => outer.close());
  const own = { ...env, PATH: `${bin}:${env.PATH}`, NODE: process.execPath, CLI: cli, TERM: 'xterm' };
  return (argv, more) => driven(outer, { argv, cwd: repo, env: { ...own, ...more }, inheritEnv: false });
}

test('ls and diff tell of the work, on a terminal through the pager, also once the checkout is renamed', async () => {
  const me = user();
  const { sandbay } = me;
  await sandbay('run', '--on', 'local', '--keep', '--id', 'box', ...sh('echo bye > README.md; exit 3'));
  await sandbay('exec', 'box', ...sh(String.raw`printf '\033[2J\n' > new`));
  expect((await sandbay('ls')).stdout).toMatch(/\nbox +my repo +sh +exited 3.* \d+[sm] +2 files \+2 -1 \(\w+ ago\)/);
  expect((await sandbay('diff', 'box', '--stat')).stdout).toBe(
    ' README.md  |  2 +-\n new        |  1 +\n 2 files changed, 2 insertions(+), 1 deletion(-)\n',
  );
  expect((await sandbay('rm', 'box')).stderr).toContain('nobody has read');

  await sandbay('exec', 'box', ...sh('mv "$PWD" ../renamed'));
  const terminal = await terminalOf(me);
  const { sees } = await terminal(['sh', '-c', 'sandbay diff box; echo "code $?"'], { PAGER: 'sed "s/^/$LESS /"' });
  expect(await sees('code 0')).toContain('FRX \x1b[32m+\\u{1b}[2J\x1b[m\r\n');
});

test('a patch is coloured by its hunks, wherever its chunks end', async () => {
  const patch = Buffer.from('diff --git a/f b/f\n--- a/f\n@@ -1 +1 @@\n--- é\r\n same\n');
  const view = async (coloured) =>
    (
      await Array.fromAsync(
        viewOf(
          [...patch].map((byte) => Buffer.of(byte)),
          coloured,
        ),
      )
    ).join('');
  expect(await view(true)).toBe(
    '\x1b[1mdiff --git a/f b/f\x1b[m\n\x1b[1m--- a/f\x1b[m\n\x1b[36m@@ -1 +1 @@\x1b[m\n\x1b[31m--- é\\u{d}\x1b[m\n same\n',
  );
  expect(await view(false)).toBe(patch.toString().replace('\r', '\\u{d}'));
  expect(statView([{ path: 'a\x1b', kind: 'binary', insertions: 0, deletions: 0 }], true)).toContain(
    'a\\u{1b}  | binary\n',
  );
});

test('a program in a stopped sandbox is not shown as working', () => {
  const row = (status) => sandboxTable([{ id: 'a', provider: 'local', status, activity: { state: 'working' } }], 0);
  expect(row('running')).toMatch(/\na +- +- +working +- +- +local\n/);
  expect(row('stopped')).toMatch(/\na +- +- +stopped /);
});

test('completion offers commands and flags, and leaves values and programs to the shell', async () => {
  const offered = async (line) => candidates(await allCommands(), line.split(' '));
  expect(await offered('di')).toEqual(['diff']);
  expect(await offered('diff box --st')).toEqual(['--stat']);
  expect(await offered('start --agent c')).toEqual(['claude', 'codex']);
  expect(await offered('run --allow-host @g')).toEqual(['@go', '@github']);
  expect(await offered('completion z')).toEqual(['zsh']);
  for (const line of ['diff --out ', 'exec box -- --', 'nothing ']) expect(await offered(line)).toEqual([]);
});

const shells = {
  bash: () => [['bash', '--norc'], 'eval "$(sandbay completion bash)"'],
  zsh: () => [[toolchain('zsh', 'zsh'), '-f'], 'autoload compinit; compinit -uD; eval "$(sandbay completion zsh)"'],
  fish: () => [[toolchain('fish', 'fish'), '--no-config'], 'sandbay completion fish | source'],
};

for (const name of Object.keys(shells)) {
  test(`${name} completes a command and an id`, async ({ skip }) => {
    if (name !== 'bash') skip(...onlyIfThorough);
    const [argv, setUp] = shells[name]();
    const terminal = await terminalOf(user());
    const { type } = await terminal(argv, { TERM: name === 'fish' ? 'dumb' : 'xterm' });
    await type(`${setUp}; echo read""y\r`, 'ready');
    // Ctrl-A goes to the start of the line, so that it is printed, not run.
    await type('sandbay dif\t--on local ou\t\x01printf "<%s>" \r', '<sandbay><diff><--on><local><outer-box>');
  });
}

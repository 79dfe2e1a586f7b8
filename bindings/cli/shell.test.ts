import { expect, onTestFinished, test } from 'vitest';
import { driven } from '../../core/sandbox/terminal/fixtures/driven.ts';
import { unwrap } from '../../core/support/errors/result.ts';
import { cli, user } from './fixtures/user.ts';

/** Runs the command under a terminal, between two printings of that terminal's settings. */
async function underTerminal({ provider, repo, env }, ...args) {
  const outer = await unwrap(provider.create({ id: 'outer' }));
  onTestFinished(() => outer.close());
  const script = 'echo pid $$; echo "mode $(stty -g)"; "$@"; echo "code $?"; echo "mode $(stty -g)"; echo finished';
  const argv = [
    'sh',
    '-c',
    script,
    'sh',
    process.execPath,
    cli,
    'shell',
    '--env',
    'PS1=ready> ',
    '--env',
    'SHELL=sh',
    ...args,
  ];
  const traits = { columns: 90, rows: 30, colours: { foreground: '#ffffff', background: '#123456' } };
  const terminal = await driven(outer, { argv, cwd: repo, env, inheritEnv: false, ...traits });
  await terminal.sees('ready> ');
  const expectRestored = async (code) => {
    const output = await terminal.sees('finished');
    const [before, after] = output.match(/mode \S+/g);
    expect(after).toBe(before);
    expect(output).toContain(`code ${code}\r\n`);
    return output;
  };
  return { ...terminal, outer, expectRestored };
}

test('shell passes on keys, Ctrl-C, resizes and the exit code, and keeps the work', async () => {
  const me = user();
  const { id, outer, type, sees, expectRestored } = await underTerminal(me);
  await type('cat README.md; stty size; echo new > made\r', 'hello\r\n30 90\r\n');
  // The outer terminal stands for the person's, and is the only one that knows this colour.
  const ask = String.raw`stty -icanon -echo; printf '\033]11;?\007\033[c'; head -c 32 | tr -d '\033\\'; stty sane; echo .`;
  await type(`${ask}\r`, ']11;rgb:1212/3434/5656[?1;2c.');
  const reporter = 'trap resized=yes WINCH; echo wait""ing; while sleep 0.05; do [ -z "$resized" ] || stty size; done';
  await type(`sh -c '${reporter}'\r`, 'waiting');
  await unwrap(outer.resizeTerminal({ id, columns: 120, rows: 40 }));
  await sees('40 120\r\n');
  await type('\x03', 'ready> ');
  await type('echo "status $?"; exit 9\r', 'status 130');
  const [, kept] = /Sandbox (\S+) is kept/.exec(await expectRestored(9));
  expect((await me.sandbay('diff', kept)).stdout).toContain('+new');
});

test('shell restores the terminal when it is told to end', { tags: 'thorough' }, async () => {
  const me = user();
  await unwrap(me.provider.create({ id: 'box' }).andThen((box) => box.close()));
  const { outer, id, expectRestored } = await underTerminal(me, 'box');
  // The command is the only child of the script's shell, which says its own pid first.
  const [, parent] = /pid (\d+)/.exec((await unwrap(outer.snapshotTerminal({ id }))).output);
  await unwrap(outer.exec({ command: 'kill $(pgrep -P "$PARENT")', env: { PARENT: parent } }));
  await expectRestored(143);
});

test('shell without a terminal points to exec, and creates nothing', async () => {
  const { sandbay, ids } = user();
  expect(await sandbay('shell')).toMatchObject({ code: 125, stderr: expect.stringContaining('use `exec`') });
  expect(await ids()).toEqual([]);
});

test('on a terminal, a project file that is not trusted is shown, and a yes trusts it', async () => {
  const { provider, repo, env, write, sandbay } = user();
  write({ 'sandbay.json': '{"env": {"GREETING": "hel\\u001blo"}}' });
  const outer = await unwrap(provider.create({ id: 'outer' }));
  onTestFinished(() => outer.close());
  const run = ['run', '--on', 'local', '--', 'sh', '-c', 'echo "ran ${#GREETING}"'];
  const argv = ['sh', '-c', '"$@"; echo "code $?"; "$@"', 'sh', process.execPath, cli, ...run];
  const { sees, type } = await driven(outer, { argv, cwd: repo, env, inheritEnv: false });
  expect(await sees('[y/N]')).toContain('give the program the variable: GREETING=hel\\u{1b}lo');
  await type('\r', 'code 125');
  await sees('[y/N]');
  await type('y\r', 'ran 6');
  expect((await sandbay(...run)).stderr).toBe('ran 6\n');
});

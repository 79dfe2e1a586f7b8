import { expect, test } from 'vitest';
import { startProgram } from '../../core/runs/start.ts';
import { onlyIfThorough } from '../../scripts/fixtures/thorough.ts';
import { tmux } from '../../scripts/fixtures/tmux.ts';
import { cli, sh, user } from './fixtures/user.ts';

const modes = '#{alternate_on} #{mouse_any_flag} #{mouse_sgr_flag} #{cursor_flag}';
const fullScreen = String.raw`printf 'before\n\033[?1049h\033[?1000h\033[?1006h\033[?25l\033[>1u\033[3;5Hmiddle\r\n'
  while read -r line; do eval "$line"; done`;

function person() {
  const me = user();
  const { open } = tmux({ env: me.env, cwd: me.repo });
  return { ...me, terminal: (args, size) => open([process.execPath, cli, ...args], size) };
}

test('a program outlives its terminal, is drawn again in another, and leaves each as it found it', async () => {
  const { terminal, sandbay } = person();
  const first = await terminal(['start', '--id', 'box', ...sh(fullScreen)]);
  await first.sees('\n\n    middle');
  expect(await first.state('#{pane_title}')).toBe('Sandbox box: Ctrl-\\ detaches');
  await first.type('echo new > made; echo "wrote $?"\r');
  await first.sees('wrote 0');
  await first.close();

  const second = await terminal(['attach', 'box'], { columns: 60, rows: 20 });
  expect(await second.sees('wrote 0')).toMatch(/^\n\n {4}middle\n/);
  expect(await second.state(modes)).toBe('1 1 1 0');
  await second.type('stty size\r');
  await second.sees('20 60');

  const third = await terminal(['attach', 'box']);
  expect(await second.sees('[exit 0]')).toMatch(
    /^Sandbox box: Ctrl-. detaches.\nbefore\nsandbay: Another terminal has attached/,
  );
  expect(await second.state(modes)).toBe('0 0 0 1');
  await third.sees('20 60');
  await third.type('\x1b[92;5u');
  expect(await third.sees('[exit 0]')).toContain('Detached');
  expect(await third.state(modes)).toBe('0 0 0 1');

  const last = await terminal(['attach', 'box']);
  await last.type('exit 9\r');
  expect(await last.sees('[exit 9]')).toMatch(/`sandbay diff box`.*`sandbay apply box`/);
  expect((await sandbay('diff', 'box')).stdout).toContain('+new');
});

test('a script starts a program, follows it, and starts another there once it has ended', async () => {
  const { sandbay, start, env } = user();
  const on = ['--on', 'local'];
  expect(await sandbay('start', '--', 'true')).toMatchObject({
    code: 125,
    stderr: expect.stringContaining('--detach'),
  });
  const script = String.raw`printf '10%%\r\033[32mdone\033[0m\n'; echo kept > made; sleep 600`;
  const started = await sandbay('start', '--detach', '--json', '--env', 'MINE', ...on, ...sh(script));
  const { id } = JSON.parse(started.stdout);
  const following = start(['logs', '-f', id]);
  await expect.poll(() => following.seen.stdout, { timeout: 30_000 }).toBe('done\n');
  expect((await sandbay('start', '--detach', id, '--', 'true')).stderr).toContain('still runs');
  await sandbay('stop', id);
  expect(await following.done).toMatchObject({ code: 0, stdout: 'done\n' });

  env.MINE = 'again';
  await sandbay('start', '--detach', '--id', id, '--', 'env', 'sh', '-c', 'cat made; echo "$MINE"; exit 4');
  expect(await sandbay('wait', id)).toMatchObject({ code: 4, stderr: expect.stringContaining('has ended') });
  expect((await sandbay('logs', id)).stdout).toBe('done\nkept\nagain\n');
  expect((await sandbay('ls')).stdout).toMatch(new RegExp(`^ID.*\\n${id} .* env +exited 4.*\\n$`));
});

test('of several programs that start at once in a sandbox, one runs', { tags: 'thorough' }, async () => {
  await using sandbox = (await user().provider.create())._unsafeUnwrap();
  const begin = (...argv) => startProgram({ sandbox, place: { cwd: sandbox.root, env: {} } }, { argv });
  expect((await begin('no-such-program')).isErr()).toBe(true);
  const results = await Promise.all([1, 2, 3].map(() => begin('sleep', '600')));
  expect(
    results
      .map((one) =>
        one.match(
          () => 'ran',
          ({ code }) => code,
        ),
      )
      .sort(),
  ).toEqual(['AlreadyExists', 'AlreadyExists', 'ran']);
});

test('a program that cannot start leaves no sandbox, and a quick one shows its output', async ({ skip }) => {
  skip(...onlyIfThorough);
  const { sandbay, terminal, ids } = person();
  expect(await sandbay('start', '--detach', '--', 'no-such-program')).toMatchObject({ code: 127, stdout: '' });
  expect(await ids()).toEqual([]);
  const quick = await terminal(['start', '--id', 'box', '--', 'cat', 'README.md']);
  expect(await quick.sees('[exit 0]')).toMatch(/detaches.\nhello\nsandbay: /);
  expect(await sandbay('attach', 'box')).toMatchObject({ code: 0, stderr: expect.stringContaining('has ended') });
});

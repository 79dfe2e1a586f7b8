import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startSshd } from '../../core/places/ssh/fixtures/sshd.ts';
import { selfSigned } from '../../core/workspace/fixtures/certificate.ts';
import { onlyIfThorough } from '../../scripts/fixtures/thorough.ts';
import { agentUser, reachBySsh, task } from './fixtures/agent-user.ts';
import { sh, user } from './fixtures/user.ts';

const patiently = { timeout: 60_000 };

test('the smallest change that passes wins, without the check’s files, and the check has only the key it names', async () => {
  const { sandbay, env, home, repo, ids } = user();
  const tls = selfSigned(home, '127.0.0.2');
  const server = createServer(tls, ({ headers }, response) => response.end(`${headers['x-api-key'].slice(0, 7)}\n`));
  await once(server.listen(0, '127.0.0.2'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  Object.assign(env, { KEY: 'agents', DATA: 'checks', NODE_EXTRA_CA_CERTS: tls.file });
  const send = (key) => `curl -sS -H "x-api-key: ${key}" https://127.0.0.2:${server.address().port}/;`;
  const program = `${send('$KEY')} case $SANDBAY_ATTEMPT in
    1) seq 2 > fixed; echo x > a.test.js;; 2) seq 2 > fixed;; 3) echo > fixed; exit 3;; esac`;
  const check = `${send('$DATA')} ${send('sandbay-placeholder-K"E"Y')} seq 99 > junk; test -f fixed -a -f built`;
  const access = ['--secret', 'KEY@127.0.0.2', '--secret', 'DATA@127.0.0.2', '--allow-cidr', '127.0.0.2/32'];
  const setup = ['--setup', 'echo "Set up." | tee built'];

  const { code, stdout, stderr } = await sandbay(
    'try',
    '--id',
    'a',
    '--check',
    check,
    ...access,
    ...setup,
    ...sh(program),
  );
  expect([code, stderr.match(/Set up\./g).length], stderr).toEqual([0, 1]);
  expect(stdout.split('\n').slice(1, 4)).toEqual([
    expect.stringMatching(/^a-1 +passed +2 files \+3 -0 +\d+s +edited tests: a.test.js$/),
    expect.stringMatching(/^a-2 +passed +1 file \+2 -0 +\d+s +winner$/),
    expect.stringMatching(/^a-3 +program failed \(exit 3\) +1 file \+1 -0 +\d+s +check passes$/),
  ]);
  expect(stderr).toMatch(/`sandbay apply a-2`.\n$/);
  expect(await ids()).toEqual([]);
  expect((await sandbay('logs', 'a-2')).stdout).toBe('agents\nchecks\nsandbay\n');
  expect((await sandbay('apply', 'a-2')).stdout).toBe('added    fixed\n');
  expect(readFileSync(join(repo, 'fixed'), 'utf8')).toBe('1\n2\n');
});

test('a kill during the check leaves the patches as the programs made them, and no sandbox running', async ({
  skip,
}) => {
  skip(...onlyIfThorough);
  const { start, sandbay, home, ids } = user();
  const program = 'echo "$SANDBAY_ATTEMPT" > made; [ "$SANDBAY_ATTEMPT" = 1 ] || { echo ready; sleep 600; }';
  const check = ['--check', 'echo > junk; echo ready; sleep 600'];
  const { child } = start(['try', '-n', '2', '--id', 'a', '--on', 'local', ...check, ...sh(program)]);
  for (const log of ['a-1/check.log', 'a-2/program.log']) {
    await expect
      .poll(() => readFileSync(join(home, '.local/state/sandbay/attempts', log), 'utf8'), patiently)
      .toBe('ready\n');
  }
  child.kill('SIGKILL');
  await expect.poll(ids, patiently).toEqual(['a-2']);
  await expect
    .poll(async () => JSON.parse((await sandbay('ls', '--json')).stdout)[0].status, patiently)
    .toBe('stopped');
  for (const n of [1, 2]) {
    expect((await sandbay('diff', `a-${n}`)).stdout.match(/^\+.*/gm)).toEqual(['+++ b/made', `+${n}`]);
  }
});

test('Ctrl-C saves every patch, and a missing check is an error before any work', async ({ skip }) => {
  skip(...onlyIfThorough);
  const { start, sandbay, home, ids } = user();
  expect(await sandbay('try', '--', 'true')).toMatchObject({ code: 125, stderr: expect.stringContaining('--check') });
  const { child, done } = start([
    'try',
    '-n',
    '1',
    '--id',
    'a',
    '--json',
    '--check',
    'true',
    ...sh('echo x | tee made; sleep 600'),
  ]);
  const log = join(home, '.local/state/sandbay/attempts/a-1/program.log');
  await expect.poll(() => readFileSync(log, 'utf8'), patiently).toBe('x\n');
  await expect.poll(async () => (await sandbay('diff', 'a-1')).stdout, patiently).toContain('+x');
  child.kill('SIGINT');
  const { code, stdout } = await done;
  expect([code, JSON.parse(stdout)]).toMatchObject([130, { winner: null, attempts: [{ result: 'interrupted' }] }]);
  expect([await ids(), (await sandbay('diff', 'a-1')).stdout]).toEqual([[], expect.stringContaining('+x')]);
});

test('without copies set-up runs for each, a kept attempt loses the check’s files, and none may pass', async ({
  skip,
}) => {
  skip(...onlyIfThorough);
  const { sandbay, write } = user();
  write({ 'README.md': 'dirty\n' });
  const flags = ['--on', 'local', '--dirty', '--keep', '--json', '--setup', 'true', '--timeout', '3'];
  const program = 'case $SANDBAY_ATTEMPT in 2) echo > made; sleep 600;; 3) echo > made; echo > ../beside;; esac';
  const { code, stdout, stderr } = await sandbay(
    'try',
    ...flags,
    '--check',
    'echo > junk; ! test -f made',
    ...sh(program),
  );
  const { winner, attempts } = JSON.parse(stdout);
  expect([code, winner, attempts.map(({ result }) => result)]).toEqual([
    1,
    null,
    ['unchanged', 'programTimedOut', 'failed'],
  ]);
  expect(attempts[2].notInPatch).toEqual([expect.stringMatching(/beside$/)]);
  expect(stderr).toContain('the set-up runs for each');
  expect((await sandbay('diff', attempts[2].id)).stdout.match(/^\+\+\+.*/gm)).toEqual(['+++ b/made']);
});

test('an attempt with a stash is kept, and its check runs in a copy', async ({ skip }) => {
  skip(...onlyIfThorough);
  const { sandbay, ids } = user();
  const program = 'echo more >> README.md; git stash -q; echo > made';
  const tried = await sandbay('try', '-n', '1', '--id', 'a', '--check', 'test -f made && echo > junk', ...sh(program));
  expect([tried.code, await ids()], tried.stderr).toEqual([0, ['a-1']]);
  expect((await sandbay('diff', 'a-1', '--all')).stdout.match(/^\+\+\+.*/gm)).toEqual(['+++ b/made']);
});

test.for([
  ['no-node', []],
  ['jail', ['--isolate']],
])('attempts run over SSH (%s)', async ([tools, isolate], { skip }) => {
  skip(...onlyIfThorough);
  const [me, sshd] = [user(), await startSshd({ tools })];
  onTestFinished(() => sshd.stop());
  const on = [...reachBySsh(me, sshd), ...isolate];
  const flags = ['-n', '2', '--id', 'a', '--json', '--check', 'grep -q 2 made'];
  const { stdout, stderr } = await me.sandbay('try', ...on, ...flags, ...sh('echo "$SANDBAY_ATTEMPT" > made'));
  expect(JSON.parse(stdout), stderr).toMatchObject({
    winner: 'a-2',
    attempts: [{ result: 'failed' }, { kept: false }],
  });
  expect((await me.sandbay('apply', 'a-2', ...on)).stdout).toBe('added    made\n');
});

test('each attempt of a real agent reaches its model', async ({ skip }) => {
  skip(...onlyIfThorough);
  const { sandbay, agent } = await agentUser('pi', 'seq $((3 - SANDBAY_ATTEMPT)) > fixed');
  const check = 'test -f fixed && ! env | grep placeholder';
  const { stdout, stderr } = await sandbay(
    'try',
    '-n',
    '2',
    '--id',
    'a',
    '--json',
    '--check',
    check,
    ...agent,
    '--',
    task,
  );
  expect(JSON.parse(stdout), stderr).toMatchObject({
    winner: 'a-2',
    attempts: [{ result: 'passed' }, { result: 'passed' }],
  });
});

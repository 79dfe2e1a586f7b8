import { existsSync } from 'node:fs';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { local, native } from '../../index.ts';
import { childShell, shellProvider } from '../../machine/shell/fixtures/provider.ts';
import { scene } from '../../supervisor/confine/fixtures/harness.ts';
import { isRunning } from '../../supervisor/store/fixtures/harness.ts';
import { unwrap } from '../../support/errors/result.ts';
import { sh } from '../../workspace/fixtures/repository.ts';
import { host, machines, scratch } from '../fixtures/machines.ts';
import { calls, project } from '../fixtures/project.ts';

describe.each(machines)('on $name', ({ sandbox }) => {
  test('a command runs in the root, and one that fails is a result', async () => {
    const { use, root } = project(sandbox);
    expect(await use('bash', { command: 'pwd; echo no >&2; exit 3' })).toBe(`${root}\n[stderr]\nno\n[Exit code 3.]`);
  });

  test('long output keeps its start and its end', async () => {
    const { use } = project(sandbox);
    const text = await use('bash', { command: 'seq 30000; seq 3000 >&2' });
    expect(text).toMatch(/^1\n2\n.*left out.*\n30000\n\[stderr\]\n1\n.*left out.*\n3000\n\[Exit code 0.\]$/s);
    expect(text.split('\n').length).toBeLessThanOrEqual(2000);
    const wide = "head -c 90000 /dev/zero | tr '\\0' '\\377'";
    expect(Buffer.byteLength(await use('bash', { command: `${wide}; ${wide} >&2` }))).toBeLessThanOrEqual(50 * 1024);
  });

  test('a job outlives the signal of its call, gives new output once, and can be killed', async () => {
    const { use, fail, read } = project(sandbox);
    const controller = new AbortController();
    await use('bash', { command: 'echo $$ >pid; echo up; exec sleep 600', background: true }, controller.signal);
    controller.abort();
    await expect.poll(() => use('bash_output', { job: 1 })).toBe('up\n[Still running.]');
    expect(await use('bash_output', { job: 1 })).toBe('[No new output.]\n[Still running.]');
    expect(await use('bash_kill', { job: 1 })).not.toContain('Still running');
    expect(await isRunning(Number(read('pid')))).toBe(false);
    await use('bash', { command: 'echo done; exit 2', background: true });
    expect(await use('bash_output', { job: 2, wait_ms: 60_000 })).toBe('done\n[Exit code 2.]');
    expect((await fail('bash_kill', { job: 9 })).message).toBe('There is no job 9. The jobs are 1, 2.');
  });
});

describe.each([
  ['the host', host],
  ['the shell machine', await unwrap(shellProvider('sh', childShell(process.env.PATH)).create())],
])('with no terminal on %s', (name, sandbox) => {
  afterAll(async () => void (name === 'the host' || (await sandbox.destroy())));

  test('git waits on no editor, and the user’s own still runs', async () => {
    const { use, root } = project(sandbox);
    const commit = (text) => `echo ${text} >f; git add f; git commit -qm ${text}`;
    sh(root, 'git init -qb main; git config user.name T; git config user.email t@sandbay.invalid');
    sh(root, `${commit('base')}; git branch side; ${commit('ours')}; git checkout -q side; ${commit('theirs')}`);
    sh(root, 'git rebase main >/dev/null 2>&1 || git add f; git config core.editor "sleep 600; :"');
    const command = 'git rebase --continue 2>&1 && git log --format=%s | $PAGER';
    expect(await use('bash', { command })).toMatch(/^No editor opens.*\ntheirs\nours\nbase\n\[Exit code 0.\]$/s);
    const own = calls({ sandbox, root, env: { EDITOR: 'echo mine >' } });
    const amend = 'git config --unset core.editor; git commit -q --amend; git log -1 --format=%s';
    expect(await own.use('bash', { command: amend })).toBe('mine\n[Exit code 0.]');
  });

  test('a here-document of 200 KB runs', async () => {
    const { use, read } = project(sandbox);
    const text = 'a line of text\n'.repeat(14_000);
    expect(await use('bash', { command: `cat >f <<'END'\n${text}END` })).toBe('[Exit code 0.]');
    expect(read('f') === text).toBe(true);
    const command = 'echo "$0 $# $LINENO"; exit 3';
    expect(await use('bash', { command: `${command} # ${'x'.repeat(200_000)}` })).toBe(await use('bash', { command }));
  });
});

test('the default and the longest time limit hold', async () => {
  const { use, tools } = project(host, {}, { timeoutMs: 20, maxTimeoutMs: 40 });
  expect(tools.find(({ name }) => name === 'bash')?.description).toMatch(/20 ms.*40\.$/);
  expect(await use('bash', { command: 'sleep 600' })).toContain('time limit of 20 ms. Raise timeout_ms');
  expect(await use('bash', { command: 'sleep 600', timeout_ms: 2 ** 40 })).toContain('time limit of 40 ms');
});

test('an abort ends the command', async () => {
  const { fail, read } = project(host, { pid: '' });
  const controller = new AbortController();
  const pending = fail('bash', { command: 'echo $$ >pid; exec sleep 600' }, controller.signal);
  await expect.poll(() => read('pid')).toMatch(/\d\n/);
  controller.abort();
  expect((await pending).code).toBe('Aborted');
  await expect.poll(() => isRunning(Number(read('pid')))).toBe(false);
});

async function declining(provider) {
  const asked: unknown[] = [];
  const resolver = ({ command, escalate }) => asked.push([command, escalate]) && 'decline';
  const approvals = { resolver, rules: [{ prefix: [], decision: 'ask' }] };
  const sandbox = await unwrap(provider({ directory: scratch.directory(), approvals }).create());
  onTestFinished(() => unwrap(sandbox.destroy()));
  return { sandbox, asked };
}

const offersEscalation = (options) => JSON.stringify(calls(options).tools).includes('escalate');

test('the model’s commands need approval, and the search tools’ own do not', async () => {
  const { sandbox, asked } = await declining(local);
  const { use, fail, at } = project(sandbox, { f: 'x' }, { escalation: true });
  for (const background of [false, true]) {
    expect((await fail('bash', { command: 'touch made', background })).code).toBe('Declined');
  }
  expect(await use('grep', { pattern: 'x' })).toBe('f:1:x');
  expect((await fail('bash', { command: 'true', escalate: true })).code).toBe('Unsupported');
  expect(asked).toEqual(Array(2).fill(['touch made', false]));
  expect([existsSync(at('made')), offersEscalation({ sandbox, escalation: true })]).toEqual([false, false]);
});

// Only Linux has a jail.
test.runIf(process.platform === 'linux')('in a jail, bash can ask to leave it if the options allow', async () => {
  const { sandbox, asked } = await declining(native);
  expect([offersEscalation({ sandbox }), offersEscalation({ sandbox, escalation: true })]).toEqual([false, true]);
  const { fail } = calls({ sandbox, escalation: true });
  expect((await fail('bash', { command: 'true', escalate: true })).code).toBe('Declined');
  expect(asked).toEqual([['true', true]]);
});

test('a connection that the policy reset is explained, and a later failure is not', async ({ skip }) => {
  skip(process.platform !== 'linux', 'A jail needs Linux.');
  const sandbox = await scene().create();
  skip(!sandbox.capabilities.transparentNetwork, 'Jails here have only the proxy.');
  const { use } = calls({ sandbox });
  expect(await use('bash', { command: 'bash -c "cat </dev/tcp/db.invalid/5432"' })).toMatch(
    /reset by peer\n.*\[The sandbox's network policy blocked db.invalid:5432.\]\n\[Exit code 1.\]$/s,
  );
  expect(await use('bash', { command: 'echo reset; false' })).toBe('reset\n[Exit code 1.]');
});

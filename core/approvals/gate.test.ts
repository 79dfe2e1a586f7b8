import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createWorkspace, hostRepository, launcher, local } from '../index.ts';
import { eventually, failure, scratchProvider } from '../supervisor/store/fixtures/harness.ts';
import { unwrap } from '../support/errors/result.ts';
import { sharedView } from '../workspace/view/view.ts';

async function open(approvals) {
  const { directory, scratch } = scratchProvider();
  const provider = local({ directory, approvals });
  const sandbox = await unwrap(provider.create());
  return { provider, sandbox, scratch, has: (name) => existsSync(join(sandbox.root, name)) };
}

test('a command accepted for the session asks once, and any other asks anew', async () => {
  const resolver = vi.fn(() => 'acceptForSession');
  const { provider, sandbox } = await open({ resolver });
  const call = { command: 'echo hi', escalate: true, env: { A: '1', B: '2' } };
  const results = await Promise.all([unwrap(sandbox.exec(call)), unwrap(sandbox.exec(call))]);
  await unwrap(sandbox.exec({ ...call, cwd: '.', env: { B: '2', A: '1' } }));
  expect(results.map(({ stdout }) => stdout)).toEqual(['hi\n', 'hi\n']);
  expect(resolver).toHaveBeenCalledTimes(1);

  const changes = [
    { command: 'echo hi; touch x' },
    { cwd: '/' },
    { env: { A: '1', B: '3' } },
    { unsetEnv: ['TZ'] },
    { inheritEnv: false },
  ];
  for (const change of changes) await unwrap(sandbox.exec({ ...call, ...change }));
  expect(resolver).toHaveBeenCalledTimes(6);

  await sandbox.close();
  expect((await failure(sandbox.exec(call))).code).toBe('Closed');
  await unwrap((await unwrap(provider.resume({ id: sandbox.id }))).exec(call));
  expect(resolver).toHaveBeenCalledTimes(7);
});

test('accept covers one run, and a remembered command still asks to be escalated', async () => {
  const resolver = vi.fn(({ escalate }) => (escalate ? 'accept' : 'acceptForSession'));
  const { sandbox } = await open({ resolver });
  for (const escalate of [false, false, true, true]) await unwrap(sandbox.exec({ command: 'rm -rf x', escalate }));
  expect(resolver.mock.calls.map(([request]) => request.escalate)).toEqual([false, true, true]);
});

test('with no approvals nothing asks, and escalation is Declined', async () => {
  const { sandbox, has } = await open(undefined);
  expect((await unwrap(sandbox.exec({ command: 'A=rm; $A -rf x', escalate: false }))).exitCode).toBe(0);
  const call = { command: 'touch x', escalate: true };
  for (const error of [await failure(sandbox.exec(call)), await failure(sandbox.spawn(call))]) {
    expect(error).toMatchObject({ code: 'Declined', message: expect.stringContaining('approvals.resolver') });
  }
  expect(has('x')).toBe(false);
});

test('a resolver that refuses, throws or answers something else lets nothing run', async () => {
  const resolver = vi.fn();
  const { sandbox, has } = await open({ resolver });
  for (const [answer, decision] of [
    [() => 'decline', 'decline'],
    [() => 'cancel', 'cancel'],
    [() => true, 'none'],
    [() => Promise.reject(new Error('no terminal')), 'none'],
  ]) {
    resolver.mockImplementation(answer);
    const error = await failure(sandbox.exec({ command: 'touch x; rm -rf y' }));
    expect(error).toMatchObject({ code: 'Declined', operation: 'exec', details: { decision } });
  }
  expect(has('x')).toBe(false);
});

test('a request shows the command and no value of a variable, and what it showed is what runs', async () => {
  const call = { argv: ['echo', 'a b'], env: { TOKEN: 'hunter2' }, escalate: true };
  const resolver = vi.fn(() => {
    call.argv[1] = 'changed';
    return 'accept';
  });
  const { sandbox } = await open({ resolver });
  expect((await unwrap(sandbox.exec(call))).stdout).toBe('a b\n');
  const [[request]] = resolver.mock.calls;
  expect(request).toMatchObject({
    command: "echo 'a b'",
    cwd: sandbox.root,
    envNames: ['TOKEN'],
    reason: expect.stringContaining('unconfined'),
    decisions: ['accept', 'acceptForSession', 'decline', 'cancel'],
  });
  expect(JSON.stringify(request)).not.toContain('hunter2');
});

test('an abort or a close while the resolver decides ends the call, and a late answer counts for nothing', async () => {
  const pending = [];
  const { sandbox, has } = await open({
    resolver: ({ signal }) => new Promise((answer) => pending.push({ signal, answer })),
  });
  const call = { command: 'touch x', escalate: true };
  const abort = new AbortController();
  const aborted = failure(sandbox.exec({ ...call, signal: abort.signal }));
  await eventually(() => expect(pending).toHaveLength(1));
  abort.abort();
  expect((await aborted).code).toBe('Aborted');
  expect(pending[0].signal.aborted).toBe(true);
  pending[0].answer('acceptForSession');

  const closed = failure(sandbox.spawn(call));
  await eventually(() => expect(pending).toHaveLength(2));
  await sandbox.close();
  expect((await closed).code).toBe('Closed');
  expect(has('x')).toBe(false);
});

test('Sandbay’s own commands pass a rule that denies everything, and a checkout’s do not', async () => {
  const resolver = vi.fn(() => 'accept');
  const rules = [
    { prefix: [], decision: 'deny', reason: 'Files only.' },
    { prefix: 'touch', decision: 'allow' },
  ];
  const { sandbox, scratch } = await open({ resolver, rules });
  const path = join(scratch, 'project');
  mkdirSync(path);
  const script = 'git init -q && git -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m first';
  execFileSync('sh', ['-c', script], { cwd: path });
  const view = sharedView(sandbox, []);
  const checkout = await unwrap(
    createWorkspace({ source: hostRepository({ path }) }).open({ sandbox: view, sessionId: 'a' }),
  );

  const denied = await failure(checkout.exec({ command: 'ls', escalate: true }));
  expect(denied).toMatchObject({ code: 'Declined', details: { decision: 'deny' } });
  expect(denied.message).toContain('Files only.');
  expect(resolver).not.toHaveBeenCalled();
  await unwrap(checkout.exec({ command: 'touch new.txt', escalate: true }));
  expect(resolver.mock.calls.map(([{ cwd }]) => cwd)).toEqual([checkout.directory]);
  await unwrap(view.close());
  expect(Buffer.from(await unwrap(checkout.changes())).toString()).toContain('new.txt');
  await unwrap(checkout.close());
});

test('a provider on another machine asks too', async () => {
  const { scratch } = scratchProvider();
  const approvals = { resolver: ({ escalate }) => (escalate ? 'accept' : 'decline') };
  const sandbox = await unwrap(
    launcher({ argv: ['env', `HOME=${scratch}`], directory: join(scratch, 'far'), approvals }).create(),
  );
  onTestFinished(async () => void (await sandbox.destroy()));
  await unwrap(sandbox.exec({ command: 'echo kept > x', escalate: true }));
  expect((await failure(sandbox.exec({ command: 'rm -rf x' }))).code).toBe('Declined');
  expect(readFileSync(join(sandbox.root, 'x'), 'utf8')).toBe('kept\n');
});

test('a rule that is malformed, or can never match, is refused by name', async () => {
  expect(
    await failure(local({ approvals: { rules: [{ prefix: 'touch *', decision: 'deny' }] } }).create()),
  ).toMatchObject({
    code: 'InvalidInput',
    message: expect.stringMatching(/"touch \*".*no patterns.*end it before/),
    details: { field: 'approvals.rules.0.prefix' },
  });
  const error = await failure(local({ approvals: { rules: [{ prefix: ' ', decision: 'deny' }] } }).list());
  expect(error).toMatchObject({ code: 'InvalidInput', message: expect.stringContaining('prefix') });
});

test('the command that starts a terminal is inspected, and a shell there needs leave, since what is typed is not', async () => {
  const { sandbox, has } = await open({
    rules: [
      { prefix: 'touch', decision: 'deny' },
      { prefix: 'sh', decision: 'allow' },
    ],
  });
  for (const call of [
    { command: 'touch x', shell: 'bash', login: true },
    { command: 'echo touch x | sh' },
    { argv: ['bash'] },
    { command: 'true', escalate: true },
  ]) {
    expect((await failure(sandbox.startTerminal(call))).code).toBe('Declined');
  }
  const { id } = await unwrap(sandbox.startTerminal({ argv: ['sh'], yieldTimeMs: 0 }));
  await unwrap(sandbox.writeTerminal({ id, content: 'touch typed; exit\n', yieldTimeMs: 20_000 }));
  expect([has('x'), has('typed')]).toEqual([false, true]);
});

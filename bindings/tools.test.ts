import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Effect, Exit, Scope } from 'effect';
import { okAsync } from 'neverthrow';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { codingTools, createWorkspace, hostRepository, native, ssh } from '../core/index.ts';
import { startSshd } from '../core/places/ssh/fixtures/sshd.ts';
import { unwrap } from '../core/support/errors/result.ts';
import { onlyIfThorough } from '../scripts/fixtures/thorough.ts';
import * as aiSdk from './ai-sdk/index.ts';
import { user } from './cli/fixtures/user.ts';
import * as effect from './effect/index.ts';
import { throughAiSdk, throughEffect, throughMcp, throughTanstack } from './fixtures/loops.ts';
import { connect } from './fixtures/mcp-client.ts';
import { isRunning, sleeper } from './fixtures/sleeper.ts';
import * as tanstack from './tanstack/index.ts';

let sshd;
beforeAll(async () => {
  sshd = await startSshd();
});
afterAll(() => sshd.stop());

function userWithBug() {
  const person = user();
  const { repo, git, home } = person;
  mkdirSync(join(repo, 'src'));
  writeFileSync(join(repo, 'src/math.sh'), 'add() { echo $(($1 - $2)); }\n');
  writeFileSync(join(repo, 'test.sh'), '. src/math.sh; [ "$(add 2 3)" = 5 ] && echo passed || echo "wrong: add"\n');
  git(['add', '.']);
  git(['-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'Add a bug']);
  const { identityFile, knownHostsFile } = sshd.options;
  mkdirSync(join(home, '.ssh'));
  writeFileSync(join(home, '.ssh/config'), `IdentityFile ${identityFile}\nUserKnownHostsFile ${knownHostsFile}\n`);
  return person;
}

/** Each call is made from what the one before returned. */
function* fixTheBug(seen) {
  const [, name] = /wrong: (\w+)/.exec((yield { name: 'bash', input: { command: 'sh test.sh' } }).text);
  const found = yield { name: 'grep', input: { pattern: `${name}()`, literal: true, glob: null } };
  const [, path, line] = /^([^:\n]+):\d+:(.*)$/m.exec(found.text);
  seen.miss = yield { name: 'edit_file', input: { path, old_string: 'not there', new_string: '' } };
  seen.invalid = yield { name: 'read_file', input: { path, offset: 0 } };
  yield { name: 'edit_file', input: { path, old_string: line, new_string: line.replace('-', '+') } };
  seen.tested = yield { name: 'bash', input: { command: 'sh test.sh' } };
  seen.changes = yield { name: 'changes', input: {} };
}

const fixed = {
  miss: { failed: true, text: expect.stringContaining('old_string') },
  invalid: { failed: true, text: expect.stringMatching(/(at least|or equal to) 1/) },
  tested: { failed: false, text: expect.stringContaining('passed') },
  changes: { failed: false, text: expect.stringContaining('+add() { echo $(($1 + $2)); }') },
};

async function sandboxOn(provider) {
  const sandbox = await unwrap(provider.create());
  onTestFinished(() => unwrap(sandbox.destroy()));
  return sandbox;
}

/** Each starts from what that framework's users hold. */
const overCheckout = {
  'the AI SDK': async (sandbox, source, script) => {
    const workspace = aiSdk.createWorkspace({ source });
    const { sandboxSession: session } = workspace.open({
      sessionId: 'a',
      sandboxSession: aiSdk.toHarnessSession(sandbox),
    });
    await workspace.onSession({ session, sessionWorkDir: `${sandbox.root}/a` });
    await throughAiSdk(aiSdk.toTools({ checkout: workspace.session('a') }), script);
  },
  TanStack: async (sandbox, source, script) => {
    const checkout = await unwrap(createWorkspace({ source }).open({ sessionId: 'a', sandbox }));
    await throughTanstack(tanstack.toTools({ checkout }), script);
  },
  Effect: async (sandbox, source, script) => {
    const scope = Scope.makeUnsafe();
    const opening = effect.Workspace.make({ source }).open({ sessionId: 'a', sandbox: effect.Sandbox.make(sandbox) });
    const checkout = await Effect.runPromise(Scope.provide(opening, scope));
    await throughEffect(effect.toToolkit({ checkout }), script);
    await Effect.runPromise(Scope.close(scope, Exit.void));
  },
};

describe.for(['native', 'ssh'])('on %s, a model finds a bug, fixes it, tests it and reads the changes', (place) => {
  test.beforeEach(({ skip }) => {
    if (place === 'ssh') skip(...onlyIfThorough);
    skip(process.platform !== 'linux' && place === 'native', 'The jail needs Linux.');
  });

  test.for(Object.keys(overCheckout))('through %s', async (framework) => {
    const { home, repo } = userWithBug();
    const sandbox = await sandboxOn(place === 'ssh' ? ssh(sshd.options) : native({ directory: join(home, 'store') }));
    const seen = {};
    await overCheckout[framework](sandbox, hostRepository({ path: repo }), fixTheBug(seen));
    expect(seen).toEqual(fixed);
  });

  test('through MCP, and the work outlasts the client', async () => {
    const person = userWithBug();
    const { username, host, port } = sshd.options;
    const on = place === 'ssh' ? ['--on', `ssh://${username}@${host}:${port}`] : [];
    const { client, id, seen: output } = await connect(person, ...on);
    const seen = {};
    await throughMcp(client, fixTheBug(seen));
    expect(seen).toEqual(fixed);
    await client.close();
    expect(output).toEqual({ errors: [], stderr: expect.stringContaining(['sandbay diff', id, ...on].join(' ')) });
    person.git(['apply'], (await person.sandbay('diff', id, ...on)).stdout);
    expect(readFileSync(join(person.repo, 'src/math.sh'), 'utf8')).toContain('$1 + $2');
  });
});

const frameworks = {
  'the AI SDK': {
    convert: aiSdk.toTools,
    loop: throughAiSdk,
    held: async (provider) => aiSdk.toHarnessProvider(provider).createSession(),
  },
  TanStack: {
    convert: tanstack.toTools,
    loop: throughTanstack,
    held: (provider) => tanstack.toSandboxProvider(provider).create({}),
  },
  Effect: {
    convert: effect.toToolkit,
    loop: throughEffect,
    held: (provider) => Effect.runPromise(effect.SandboxProvider.make(provider).create()),
  },
};

describe.for(Object.keys(frameworks))('%s', (name) => {
  const { convert, loop, held } = frameworks[name];

  test('ends a command in its own kind of sandbox when the loop is aborted', async () => {
    const { home, provider } = user();
    const file = join(home, 'pid');
    const controller = new AbortController();
    const script = [{ name: 'bash', input: { command: sleeper(file) } }];
    const ended = loop(convert({ sandbox: await held(provider) }), script.values(), controller.signal).catch(() => {});
    await expect.poll(() => existsSync(file)).toBe(true);
    controller.abort();
    await ended;
    await expect.poll(() => isRunning(file)).toBe(false);
  });

  test('bounds output, and the model can read the rest', async () => {
    let rest;
    function* script() {
      const { text } = yield { name: 'bash', input: { command: 'seq 100 200' } };
      rest = yield { name: 'read_file', input: { path: /\S+\.txt/.exec(text)[0], offset: 50, limit: 1 } };
    }
    await loop(convert({ sandbox: await held(user().provider), bound: { maxLines: 5 } }), script());
    expect(rest.text).toContain('149');
  });

  test('takes a list with a tool of the user’s own, whose text arrives exactly', async () => {
    const properties = { id: { type: 'string', description: 'Its id.' } };
    const execute = ({ id }) => okAsync(`{ "id": ${id} }`);
    const own = {
      name: 'ticket',
      description: 'Reads one.',
      inputSchema: { type: 'object', properties },
      readOnly: true,
      execute,
    };
    const tools = [...codingTools({ sandbox: await sandboxOn(user().provider) }), own];
    const seen = [];
    function* script() {
      seen.push(yield { name: 'ticket', input: { id: '12345678901234567890' } });
      seen.push(yield { name: 'read_file', input: { path: 'missing' } });
    }
    await loop(convert(tools), script());
    expect(seen).toEqual([
      { failed: false, text: '{ "id": 12345678901234567890 }' },
      { failed: true, text: expect.stringContaining('missing') },
    ]);
    expect(() => convert([...tools, own])).toThrow('Two tools are named "ticket"');
  });
});

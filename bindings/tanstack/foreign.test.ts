import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { localProcessSandbox } from '@tanstack/ai-sandbox-local-process';
import { expect, test } from 'vitest';
import { describeConformance } from '../../conformance/index.ts';
import { codingTools, createWorkspace, hostRepository, local } from '../../core/index.ts';
import { ensureOrCreate } from '../../core/sandbox/ensure.ts';
import { unwrap } from '../../core/support/errors/result.ts';
import { bench, run, sh } from '../../core/workspace/fixtures/repository.ts';
import { toHarnessProvider } from '../ai-sdk/index.ts';
import { fromSandboxProvider, toSandboxProvider } from './index.ts';

const { directory, repository } = bench();
const provider = fromSandboxProvider(localProcessSandbox({ baseDir: directory() }));
const codeOf = async (pending) => (await pending)._unsafeUnwrapErr().code;

/** The published provider, saying other things of itself. */
function claiming(capabilities, seen = []) {
  const real = localProcessSandbox({ baseDir: directory() });
  const all = { ...real.capabilities(), ...capabilities };
  const create = async (input) => {
    seen.push(input);
    return Object.assign(await real.create(input), { capabilities: all });
  };
  return fromSandboxProvider({ name: 'claiming', capabilities: () => all, create, resume: async () => null });
}

// The package fails these by itself.
await describeConformance({
  provider,
  filter: ['exec.signaled', 'exec.stdin-closed', 'kill.tree', 'env.no-leak', 'env.layers', 'lifecycle.resume'],
  timeoutMs: 60_000,
});

test('with no record, a framework’s rival still waits for a template, and takes over from one that has fallen silent', async () => {
  // The published provider chooses its own ids, so no rival finds its sandboxes.
  const theirs = toSandboxProvider(local({ directory: directory() }));
  const rival = () => fromSandboxProvider(theirs);
  const begun = Promise.withResolvers();
  const prepare = async ({ sandbox }) => {
    begun.resolve((await unwrap(sandbox.exec({ command: 'touch half; echo "$TMPDIR"' }))).stdout.trim());
    await new Promise(() => {});
  };
  void rival().create({ id: 'a', template: { prepare } });
  const mark = (await begun.promise).replace('/tmp-', '/preparing-');
  expect(await codeOf(rival().resume({ id: 'a' }))).toBe('Unavailable');

  sh(mark, 'touch -t 200001010000 ./*');
  const template = { prepare: ({ sandbox }) => sandbox.exec({ command: 'touch whole' }) };
  expect(await codeOf(rival().ensure({ id: 'a', template }))).toBe('Unsupported');
  await unwrap(ensureOrCreate(rival(), { id: 'a', template }));
  const later = await unwrap(rival().ensure({ id: 'a' }));
  expect((await unwrap(later.exec({ command: 'ls' }))).stdout).toBe('whole\n');
  await unwrap(later.destroy());
});

test('`ensure` refuses a provider that chooses its own ids and leaves nothing, and a framework still repeats', async () => {
  const baseDir = directory();
  const own = fromSandboxProvider(localProcessSandbox({ baseDir }));
  expect([await codeOf(own.ensure({ id: 'a' })), readdirSync(baseDir)]).toEqual(['Unsupported', []]);
  const createSession = () =>
    toHarnessProvider(own, { template: { prepare: async () => {} } }).createSession({ sessionId: 'a' });
  const first = await createSession();
  expect((await createSession()).defaultWorkingDirectory).toBe(first.defaultWorkingDirectory);
  await first.destroy();
});

test('characters that chunks split arrive whole, both ways', async () => {
  const sandbox = await unwrap(provider.create());
  const stdin = '€'.repeat(100_000);
  expect((await unwrap(sandbox.exec({ command: 'cat', stdin }))).stdout === stdin).toBe(true);
  await unwrap(sandbox.destroy());
});

test('a workspace and a coding tool give a patch that applies', async () => {
  const path = repository('echo "un café" > menu');
  const sandbox = await unwrap(provider.create());
  const checkout = await unwrap(
    createWorkspace({ source: hostRepository({ path }) }).open({ sessionId: 'a', sandbox }),
  );
  const edit = codingTools({ checkout }).find(({ name }) => name === 'edit_file');
  await unwrap(edit.execute({ path: 'menu', old_string: 'café', new_string: 'thé' }));
  await run(checkout, 'printf "\\000\\377" >bin');
  sh(path, 'git apply', await unwrap(checkout.changes()));
  expect([readFileSync(`${path}/menu`, 'utf8'), ...readFileSync(`${path}/bin`)]).toEqual(['un thé\n', 0, 255]);
  await unwrap(sandbox.destroy());
  expect(existsSync(sandbox.root)).toBe(false);
}, 120_000);

test('the AI SDK’s binding drives it, ports included', async () => {
  const session = await toHarnessProvider(provider).createSession({ sessionId: 'a/b' });
  const server = `require('http').createServer((_, r) => r.end(fs.readFileSync('page'))).listen(0, '127.0.0.1', function () { console.log(String(this.address().port)) })`;
  await session.writeTextFile({ path: 'page', content: 'héllo' });
  const child = await session.spawn({ command: 'node -e "$SERVER"', env: { SERVER: server } });
  const port = Number(Buffer.from((await child.stdout.getReader().read()).value));
  expect(await (await fetch((await session.getPortEndpoint({ port })).url)).text()).toBe('héllo');
  await session.destroy();
});

test('what TanStack has no call for is Unsupported, and changes nothing', async () => {
  await using sandbox = await unwrap(provider.create());
  const refused = [provider.list(), sandbox.stop(), provider.create({ network: { mode: 'deny-all' } })];
  expect(await Promise.all(refused.map(codeOf))).toEqual(['Unsupported', 'Unsupported', 'Unsupported']);
  expect((await unwrap(sandbox.exec({ command: 'echo alive' }))).stdout).toBe('alive\n');
});

test('an id is never taken for a folder of the caller’s', async () => {
  expect(readdirSync('.')).toContain('docs');
  expect(await codeOf(provider.resume({ id: 'docs' }))).toBe('NotFound');
});

test('a provider with only exec still carries bytes and variables, and says what it lacks', async () => {
  const plain = claiming({ backgroundProcesses: false, ports: false });
  expect(toSandboxProvider(plain).capabilities().ports).toBe(false);
  const sandbox = await unwrap(plain.create({ env: { V: 'é' } }));
  await unwrap(sandbox.writeFile({ path: 'bin', content: Uint8Array.of(0, 255) }));
  await unwrap(sandbox.exec({ command: 'printf "$V" >>bin' }));
  expect([...(await unwrap(sandbox.readFile({ path: 'bin' })))]).toEqual([0, 255, 0xc3, 0xa9]);
  expect(await codeOf(sandbox.spawn({ command: 'true' }))).toBe('Unsupported');
  await unwrap(sandbox.destroy());
});

test('a network policy reaches the provider’s create, and cannot change', async () => {
  const seen = [];
  const sandbox = await unwrap(claiming({ networkPolicy: true }, seen).create({ network: { mode: 'deny-all' } }));
  expect(seen[0].policy).toEqual({ capabilities: { network: 'deny' } });
  expect(await codeOf(sandbox.setNetworkPolicy({ policy: { mode: 'allow-all' } }))).toBe('Unsupported');
  await unwrap(sandbox.destroy());
});

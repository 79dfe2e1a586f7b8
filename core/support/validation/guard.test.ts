import { Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { tunnel as tunnelSpec } from '../../../spec/operations/ports.ts';
import { sandboxProcess as processSpec } from '../../../spec/operations/processes.ts';
import { provider as providerSpec } from '../../../spec/provider.ts';
import { sandbox as sandboxSpec } from '../../../spec/sandbox.ts';
import { local } from '../../providers/local.ts';
import { failure, scratchProvider } from '../../supervisor/store/fixtures/harness.ts';
import { unwrap } from '../errors/result.ts';
import { SandboxError } from '../errors/sandbox-error.ts';

test('bad options, ids and paths name the field, what was expected and what arrived', async () => {
  const { provider } = scratchProvider();
  const sandbox = await unwrap(provider.create());
  for (const [call, field, expected, actual] of [
    [local({ directory: 7 }).list(), 'directory', 'a path', '7'],
    [local({ passEnv: ['A=b'] }).create(), 'passEnv.0', 'a variable name', '"A=b"'],
    [provider.create({ id: '../up' }), 'id', '1 to 63 letters', '"../up"'],
    [provider.resume({ id: 'a\n' }), 'id', '1 to 63 letters', '"a\\n"'],
    [provider.destroy({}), 'id', '1 to 63 letters', 'nothing'],
    [provider.create({ ports: [80, 65_536] }), 'ports.1', 'an integer from 0 to 65535', '65536'],
    [sandbox.readFile({ path: '' }), 'path', 'a path', '""'],
    [sandbox.stat({ path: 'a\0b' }), 'path', 'a path', '"a\\u0000b"'],
    [sandbox.exec({ command: ':', timeoutMs: 5n }), 'timeoutMs', 'an integer', '5n'],
    [sandbox.exec({ command: ':', timeout: 5 }), 'timeout', 'left out', 'a number'],
    [sandbox.exec({ command: ':', env: { A: 1 } }), 'env.A', 'a string', 'a number'],
    [sandbox.exec({ argv: [] }), 'argv', 'a non-empty array', 'an empty array'],
  ]) {
    const error = await failure(call);
    expect(error).toMatchObject({ code: 'InvalidInput', retryable: false, details: { field } });
    expect(error.message).toContain(`\`${field}\` must be ${expected}`);
    expect(error.message).toContain(`but got ${actual}.`);
  }
});

function junk() {
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();
  const circular = {};
  circular.self = circular;
  const locked = new ReadableStream();
  locked.getReader();
  return [
    ...[undefined, null, true, -1, 0.5, Number.NaN, 2 ** 53, 1n, Symbol('x'), '', '\0', '\ud800', 'x'.repeat(5000)],
    ...[[], [null], [[]], {}, Object.create(null), new Map(), new Date(), () => {}, Buffer.from('x'), proxy, circular],
    ...[locked, Readable.from([{}]), { [Symbol.asyncIterator]: 1 }, { aborted: false, addEventListener() {} }],
    {
      get path() {
        throw Object.create(null);
      },
    },
  ];
}

const valid = {
  id: 'absent',
  command: ':',
  path: 'file',
  from: 'a',
  to: 'b',
  target: 'c',
  content: 'x',
  ports: [],
  policy: { mode: 'allow-all' },
};

test('no junk makes an operation throw, reject, or harm the sandbox', async () => {
  const unhandled = vi.fn();
  process.on('unhandledRejection', unhandled);
  onTestFinished(() => void process.off('unhandledRejection', unhandled));
  const { provider, directory } = scratchProvider();
  const [sandbox, doomed] = await Promise.all([unwrap(provider.create()), unwrap(provider.create({ id: 'absent' }))]);
  const job = await unwrap(sandbox.spawn({ command: 'cat > /dev/null' }));
  const tunnel = await unwrap(sandbox.reverseTunnel({ port: 1 }));

  let calls = 0;
  const handles = [sandbox, job, tunnel, provider];
  for (const [index, spec] of [sandboxSpec, processSpec, tunnelSpec, providerSpec].entries()) {
    for (const [name, operation] of Object.entries(spec.operations)) {
      const handle = spec === sandboxSpec && ['close', 'stop', 'destroy'].includes(name) ? doomed : handles[index];
      const fields = [...Object.keys(operation.input), 'signal'];
      const base = Object.fromEntries(Object.entries({ ...valid, port: 1 }).filter(([key]) => fields.includes(key)));
      const inFields = fields.flatMap((field) => junk().map((value) => ({ ...base, [field]: value })));
      for (const input of [...junk(), ...inFields]) {
        const result = await handle[name](input);
        calls += 1;
        if (result.isOk()) continue;
        const { error } = result;
        expect(SandboxError.isInstance(error) && error.operation, error.message).toBe(name);
      }
    }
  }
  for (const value of junk()) {
    for (const options of [{ directory, root: value }, { directory, passEnv: value }, [value]]) {
      const result = await local(options).list();
      expect(result.isOk() || SandboxError.isInstance(result.error)).toBe(true);
    }
  }
  await nextTurn();
  expect(calls).toBeGreaterThan(3000);
  expect(unhandled).not.toHaveBeenCalled();
  expect((await unwrap(sandbox.exec({ command: 'echo well' }))).stdout).toBe('well\n');
});

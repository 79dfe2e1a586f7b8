import { text } from 'node:stream/consumers';
import { okAsync, ResultAsync } from 'neverthrow';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { Jobs } from '../sandbox/jobs/jobs.ts';
import { providerHandle } from '../sandbox/provider.ts';
import { sandboxHandle } from '../sandbox/sandbox.ts';
import { overtimeMs, undoingMs } from '../support/async/overtime.ts';
import { codingTools } from '../tools/coding-tools.ts';
import { machineOver } from './host/generated/client.ts';
import { punctual } from './punctual.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const never = () => new ResultAsync(new Promise(() => {}));
const mute = () => new ReadableStream();

/** A sandbox that starts processes, and otherwise never says a word. */
function silentSandbox(heard?) {
  const start = () =>
    okAsync({ id: 'a', pid: 1, stdout: mute(), stderr: mute(), exit: mute(), stdoutOffset: 0, stderrOffset: 0 });
  const machine = punctual({ ...machineOver(never), start }, heard);
  const capabilities = { terminals: true, detach: true };
  const connection = { machine, capabilities, envNames: [], closed: new AbortController().signal };
  const placement = { id: 'a', root: '/', settings: { ports: [], envNames: [] } };
  return sandboxHandle({ provider: 'silent', capabilities: {}, placement, connection });
}

/** What a call has come to after so long. */
async function after(ms, pending) {
  let outcome = 'pending';
  void pending.then((result) => {
    outcome = result.isOk() ? result.value : result.error.code;
  });
  await vi.advanceTimersByTimeAsync(ms);
  return outcome;
}

function abortedIn(ms) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), ms);
  return controller.signal;
}

const [command, id] = ['sleep 60', 'a'];
const timedOut = { outcome: 'timedOut', exitCode: 124 };
const tool = (sandbox, name) => codingTools({ sandbox }).find((one) => one.name === name);

test.for([
  ['exec', (s) => s.exec({ command, timeoutMs: 500 }), expect.objectContaining({ ...timedOut, truncated: true })],
  ['spawn', (s) => s.spawn({ command, timeoutMs: 500 }).andThen((child) => child.wait()), timedOut],
  ['spawn, aborted', (s) => s.spawn({ command, signal: abortedIn(500) }).andThen((child) => child.wait()), 'Aborted'],
  ['a file call, aborted', (s) => s.stat({ path: 'a', signal: abortedIn(500) }), 'Aborted'],
  ['startTerminal', (s) => s.startTerminal({ command, yieldTimeMs: 500 }), 'Unavailable'],
  ['readTerminal', (s) => s.readTerminal({ id, yieldTimeMs: 500 }), 'Unavailable'],
  ['writeTerminal', (s) => s.writeTerminal({ id, content: 'a', yieldTimeMs: 500 }), 'Unavailable'],
  ['a job', (s) => new Jobs(s).run({ command, timeoutMs: 500 }), expect.objectContaining({ exitCode: 124 })],
  [
    'a job, aborted',
    (s) => new Jobs(s).run({ command, signal: abortedIn(500) }),
    expect.objectContaining({ exitCode: 1 }),
  ],
  ['bash', (s) => tool(s, 'bash').execute({ command, timeout_ms: 500 }), expect.stringContaining('time limit')],
  ['a tool, aborted', (s) => tool(s, 'read_file').execute({ path: 'a' }, { signal: abortedIn(500) }), 'Aborted'],
])('%s ends on time in a sandbox that never answers', async ([, call, outcome]) => {
  expect(await after(500 + overtimeMs + 10, call(silentSandbox()))).toEqual(outcome);
});

test('a kill that goes unanswered fails, and so do the outputs', async () => {
  const child = (await silentSandbox().spawn({ command }))._unsafeUnwrap();
  const output = text(child.stdout).catch((error) => error.code);
  expect(await after(12_010, child.kill())).toBe('Unavailable');
  expect(await output).toBe('Unavailable');
});

test('a sandbox that is still sending gets longer, but not for ever', async () => {
  const running = silentSandbox(Date.now).exec({ command, timeoutMs: 500 });
  expect(await after(50_000, running)).toBe('pending');
  expect(await after(11_000, running)).toMatchObject(timedOut);
});

test('an aborted create returns though its driver hangs, and removes what comes of it later', async () => {
  const warned = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
  onTestFinished(() => warned.mockRestore());
  const made = Promise.withResolvers();
  const connection = {
    machine: machineOver(never),
    capabilities: {},
    envNames: [],
    closed: new AbortController().signal,
  };
  const destroy = vi.fn(() => okAsync());
  const placement = { id: 'a', root: '/', settings: { ports: [], envNames: [] }, destroy };
  const driver = { capabilities: {}, create: () => ResultAsync.fromSafePromise(made.promise) };
  const provider = providerHandle(
    'slow',
    () => undefined,
    {},
    async () => driver,
  );

  const creating = provider.create({ signal: abortedIn(500) });
  expect(await after(490 + undoingMs, creating)).toBe('pending');
  expect(await after(20, creating)).toBe('Aborted');
  expect(warned.mock.calls).toMatchObject([[expect.any(String), { code: 'SANDBAY_CLEANUP_PENDING' }]]);
  made.resolve({ ...placement, connect: () => okAsync(connection) });
  await vi.advanceTimersByTimeAsync(0);
  expect(destroy).toHaveBeenCalledOnce();
});

import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { createWorkspace as createCoreWorkspace, hostRepository, local } from '../../core/index.ts';
import { createWorkspace, toHarnessProvider, withWorkspace } from './index.ts';

const path = mkdtempSync(join(tmpdir(), 'sandbay-harness-workspace-'));
const source = hostRepository({ path });
const harness = { harnessId: 'pi' };
let sandboxSession;

beforeAll(async () => {
  writeFileSync(join(path, 'file'), 'old\n');
  await execa({
    cwd: path,
  })`sh -c ${'git init -q && git add . && git -c user.name=a -c user.email=a@b.invalid commit -qm start'}`;
  sandboxSession = await toHarnessProvider(local({ directory: join(path, '.git', 'sandboxes') })).createSession();
});

afterAll(async () => {
  await sandboxSession.destroy();
  rmSync(path, { recursive: true });
});

const contextFor = (sessionId) => ({
  session: sandboxSession.restricted(),
  sessionWorkDir: `${sandboxSession.defaultWorkingDirectory}/pi-${sessionId}`,
});

test('the checkout is there for the user’s own hook, and a resume keeps the work in it', async () => {
  const workspace = createWorkspace({ source });
  const seen = [];
  const onSession = async ({ session, sessionWorkDir }) => {
    seen.push(await session.readTextFile({ path: `${sessionWorkDir}/file` }));
  };
  const { sandboxConfig } = withWorkspace({ harness, sandboxConfig: { onSession } }, workspace);
  expect(workspace.session('Fix #1')).toBeUndefined();
  await sandboxConfig.onSession(contextFor('Fix #1'));
  await workspace.session('Fix #1').exec({ command: 'echo new > file' });
  await sandboxConfig.onSession(contextFor('Fix #1'));
  expect(seen).toEqual(['old\n', 'new\n']);
  expect(Buffer.from(await workspace.session('Fix #1').changes()).toString()).toContain('-old\n+new\n');

  await execa({ cwd: path })`git -c user.name=a -c user.email=a@b.invalid commit -q --allow-empty -m later`;
  const { moved } = await workspace.session('Fix #1').update();
  expect(moved).toMatchObject([{ to: workspace.session('Fix #1').base }]);
});

test('the core’s workspace works too', async () => {
  const context = contextFor('core');
  await withWorkspace({ harness }, createCoreWorkspace({ source })).sandboxConfig.onSession(context);
  expect(await sandboxSession.readTextFile({ path: `${context.sessionWorkDir}/file` })).toBe('old\n');
});

test('a provider that is given the workspace runs its set-up after the bootstrap, and the session adopts it', async () => {
  const workspace = createWorkspace({ source, setup: 'echo set-up >>~/log; echo built >out' });
  const provider = toHarnessProvider(local({ directory: join(path, '.git', 'sandboxes') }), { workspace });
  const session = await provider.createSession({ onFirstCreate: (own) => own.run({ command: 'echo agent >~/log' }) });
  onTestFinished(() => session.destroy());
  expect((await session.run({ command: 'cat ~/log' })).stdout).toBe('agent\nset-up\n');
  const context = { session, sessionWorkDir: `${session.defaultWorkingDirectory}/pi-once` };
  await withWorkspace({ harness }, workspace).sandboxConfig.onSession(context);
  expect((await workspace.session('once').run('cat ~/log out')).stdout).toBe('agent\nset-up\nbuilt\n');
});

test('a managed session is readable while suspended, and gone once discarded', async () => {
  const workspace = createWorkspace({ source });
  const acquire = async () => {
    const view = sandboxSession.fork({ ports: [] });
    return { sandboxSession: view, suspend: view.release, close: view.release };
  };
  const sandboxes = workspace.sandboxes({ acquire });
  const lease = await sandboxes.acquire('managed', { resume: false });
  const context = { ...contextFor('elsewhere'), session: lease.sandboxSession.restricted() };
  await workspace.onSession(context);
  await workspace.fromSandbox(context.session).run('echo new > file');
  await lease.suspend();
  expect(await workspace.session('managed').changedFiles()).toMatchObject([{ path: 'file' }]);
  await sandboxes.discard('managed');
  expect(workspace.session('managed')).toBeUndefined();
  expect(await sandboxSession.readTextFile({ path: `${context.sessionWorkDir}/file` })).toBeNull();
});

test('destroying a view ends its background jobs and no others', async () => {
  const views = [sandboxSession.fork({ ports: [4001] }), sandboxSession.fork({ ports: [4002] })];
  const jobs = await Promise.all(views.map((view) => view.run({ command: 'sleep 600 >/dev/null 2>&1 & echo $!' })));
  await views[0].destroy();
  const states = await Promise.all(jobs.map((job) => views[1].run({ command: `ps -o stat= -p ${job.stdout}` })));
  expect(states.map(({ stdout }) => /^[RS]/.test(stdout.trim()))).toEqual([false, true]);
  expect(views[1].ports).toEqual([4002]);
});

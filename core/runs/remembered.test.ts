import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { local, native } from '../index.ts';
import { unwrap } from '../support/errors/result.ts';
import { internalsOf } from '../workspace/internals.ts';
import { noteWorking } from './activity.ts';
import { listSandboxes } from './listing.ts';
import { recallPlan, rememberPlan } from './remembered.ts';
import { exitOf } from './started.ts';

let state;
beforeEach(() => {
  const top = mkdtempSync(join(tmpdir(), 'sandbay-plans-'));
  state = join(top, 'sandbay');
  vi.stubEnv('XDG_STATE_HOME', top);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(top, { recursive: true });
  });
});

async function held(opening) {
  const sandbox = await unwrap(opening);
  onTestFinished(() => sandbox.destroy());
  return sandbox;
}

const entry = (key, text) => ({ key, text, label: '', base: '/' });

test('a plan that a release stored still holds, and only under its key', async () => {
  const frozen = join(import.meta.dirname, '../../scripts/package/fixtures/plan-1');
  mkdirSync(join(state, 'sandboxes/box/workspace'), { recursive: true });
  cpSync(join(frozen, 'sandbox.json'), join(state, 'sandboxes/box/sandbox.json'));
  expect(await unwrap(local().list())).toMatchObject([
    { activity: { state: 'ended', exitCode: 0 }, change: { files: 1, insertions: 1, deletions: 0 } },
  ]);
  const sandbox = await held(local().resume({ id: 'box' }));
  expect(await recallPlan(sandbox)).toBeUndefined();
  cpSync(join(frozen, 'seal.txt'), join(state, 'trust/seal.key'));
  expect(await recallPlan(sandbox)).toMatchObject({ program: 'sh', entries: [{ key: 'env', text: 'TOKEN' }] });
});

test.runIf(process.platform === 'linux')(
  'a fork inherits the plan, and a copy of its text grants nothing',
  async () => {
    const source = await held(native().create());
    const entries = [entry('env', 'A'), entry('env', 'B'), entry('env', 'B=hidden'), entry('setupEnv', 'C=hidden')];
    await unwrap(rememberPlan(source, { entries, repository: 'https://me:hidden@example.com/x', subfolder: 'sub' }));
    const fork = await held(source.fork({ id: 'fork' }));
    expect(await recallPlan(fork)).toMatchObject({ subfolder: 'sub', entries: [{ text: 'A', label: '--env' }] });
    expect(readFileSync(join(state, 'sandboxes/fork/sandbox.json'), 'utf8')).not.toContain('hidden@');
    await unwrap(internalsOf(fork).placement.save({ plan: internalsOf(source).placement.settings.plan }));
    expect(await recallPlan(fork)).toBeUndefined();
  },
);

test('a listing of another machine learns of a program that ended with nobody watching', async () => {
  const sandbox = await held(local().create());
  const { id } = await unwrap(sandbox.startTerminal({ argv: ['sh', '-c', 'exit 4'], detached: true }));
  await unwrap(exitOf(sandbox, id));
  await noteWorking(sandbox);
  expect(await unwrap(listSandboxes({ ...local(), name: 'ssh' }))).toMatchObject([
    { status: 'running', activity: { state: 'ended', exitCode: 4 } },
  ]);
});

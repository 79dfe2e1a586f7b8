import { cpSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { user } from '../../../bindings/cli/fixtures/user.ts';
import { createWorkspace, hostRepository, savedPatches } from '../../index.ts';
import { diff } from '../../runs/diff.ts';
import { DirectoryPlacement } from '../../supervisor/store/placement.ts';
import { findSandbox } from '../../supervisor/store/store.ts';
import { unwrap } from '../../support/errors/result.ts';
import { savedDirectory } from './entries.ts';

const day = 24 * 60 * 60_000;
const saved = savedPatches();
const text = async (input) => Buffer.from(await unwrap(saved.read(input))).toString();
const ids = async () => (await unwrap(saved.list())).map(({ id }) => id);

function caller() {
  const { home, repo, provider, ids: sandboxes } = user();
  vi.stubEnv('XDG_STATE_HOME', join(home, 'state'));
  onTestFinished(() => void vi.unstubAllEnvs().useRealTimers());
  const workspace = createWorkspace({ source: hostRepository({ path: repo }) });

  /** A sandbox whose patch has been read. */
  async function worked(id, command) {
    const sandbox = await unwrap(provider.create({ id }));
    const checkout = await unwrap(workspace.open({ sessionId: 's', sandbox }));
    await unwrap(checkout.exec({ command }));
    await unwrap(checkout.changes());
    return sandbox;
  }
  const directory = join(home, '.local/state/sandbay/sandboxes');
  const crash = async ({ id }) => unwrap(new DirectoryPlacement(await findSandbox(directory, id), {}).stop());
  return { home, provider, sandboxes, workspace, worked, crash };
}

const daysLater = (days) => vi.useFakeTimers({ toFake: ['Date'], now: vi.getRealSystemTime() + days * day });

test('work that was read goes after 30 days, and unread work never', async () => {
  const { provider, sandboxes, worked, crash } = caller();
  await (await worked('done', 'echo arrived > a'))[Symbol.asyncDispose]();
  await crash(await worked('crashed', 'echo previewed > a'));
  await unwrap(provider.prune({ olderThanMs: 0 }));
  expect(await sandboxes()).toEqual([]);

  daysLater(29);
  expect(await ids()).toEqual(['crashed', 'done']);
  daysLater(31);
  expect(await ids()).toEqual(['crashed']);
  daysLater(3000);
  expect(await ids()).toEqual(['crashed']);
  vi.useRealTimers();
  expect(await text({ id: 'crashed' })).toContain('+previewed');
  daysLater(31);
  expect(await ids()).toEqual([]);
});

test('a namesake overwrites nothing, only the user can read either, and a damaged record hides no patch', async () => {
  const { worked } = caller();
  for (const word of ['first', 'second']) await (await worked('box', `echo ${word} > a`))[Symbol.asyncDispose]();
  const [second, first] = await unwrap(saved.list({ id: 'box' }));
  expect(await text({ id: 'box' })).toContain('+second');
  const folder = join(savedDirectory(), first.name);
  const modes = [savedDirectory(), folder, join(folder, '0.patch')].map((path) => statSync(path).mode & 0o777);
  expect(modes).toEqual([0o700, 0o700, 0o600]);

  writeFileSync(join(folder, 'saved.json'), '');
  expect(await text({ id: first.name })).toContain('+first');
  await expect(unwrap(saved.remove({ name: 'box' }))).rejects.toThrow(`its whole name, such as ${second.name}`);
  await expect(unwrap(saved.remove({ name: '../saved' }))).rejects.toMatchObject({ code: 'NotFound' });
  await unwrap(saved.remove({ name: second.name }));
  expect(readdirSync(savedDirectory())).toEqual([first.name]);
});

test('pruning saves the files of a sandbox that had no checkout', async () => {
  const { provider, sandboxes, crash } = caller();
  const sandbox = await unwrap(provider.create({ id: 'bare' }));
  await unwrap(sandbox.writeFile({ path: 'report.md', content: 'findings\n' }));
  await crash(sandbox);
  await unwrap(provider.prune({ olderThanMs: 0 }));
  expect([await sandboxes(), await text({ id: 'bare', all: true })]).toEqual([
    [],
    expect.stringContaining('+findings'),
  ]);
});

test('`diff --all` gives the files beside a checkout that was closed unchanged', async () => {
  const { provider, workspace, worked } = caller();
  const sandbox = await worked('closed', 'echo notes > ../notes.md');
  await unwrap(workspace.close({ sessionId: 's', sandbox }));
  let patch = '';
  const collect = async (chunks) => {
    for await (const chunk of chunks) patch += Buffer.from(chunk);
  };
  await unwrap(diff(provider, { id: 'closed', all: true }, collect));
  expect(patch).toContain('+notes');
});

test('a sandbox whose patch cannot be saved is kept', async () => {
  const { home, sandboxes, worked } = caller();
  writeFileSync(join(home, 'state'), 'not a directory');
  const warned = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
  await (await worked('box', 'echo work > a'))[Symbol.asyncDispose]();
  expect(warned.mock.calls[0][0]).toMatch(/^Sandbox box is kept: .*Cannot save the patch in /);
  expect(await sandboxes()).toEqual(['box']);
});

test('work that a release saved opens whole', async () => {
  caller();
  mkdirSync(savedDirectory(), { recursive: true });
  cpSync(join(import.meta.dirname, '../../../scripts/package/fixtures/saved-1'), savedDirectory(), { recursive: true });
  expect(await unwrap(saved.list())).toMatchObject([
    { id: 'frozen', sessions: [{ sessionId: 'run', ignored: { saved: ['lib/b'] } }] },
  ]);
  expect((await text({ id: 'frozen', all: true })).match(/^\+\w+$/gm)).toEqual(['+tracked', '+ignored', '+beside']);
});

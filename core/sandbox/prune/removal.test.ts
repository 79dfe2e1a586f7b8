import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { errAsync } from 'neverthrow';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { launcher, local, native, SandboxError } from '../../index.ts';
import { machine } from '../../places/launcher/fixtures/machine.ts';
import { thisMachine } from '../../runs/this-machine.ts';
import { directoryDriver } from '../../supervisor/store/driver.ts';
import { DirectoryPlacement } from '../../supervisor/store/placement.ts';
import { findSandbox } from '../../supervisor/store/store.ts';
import { attempt, unwrap } from '../../support/errors/result.ts';
import { internalsOf } from '../../workspace/internals.ts';
import { prune } from './prune.ts';
import { destroyChecked } from './removal.ts';

vi.setConfig({ testTimeout: 120_000 });

const top = mkdtempSync(join(tmpdir(), 'sandbay-removal-'));
afterAll(() => rmSync(top, { recursive: true, force: true }));
const newStore = () => mkdtempSync(join(top, 'store-'));
const write = (sandbox, content) => unwrap(sandbox.writeFile({ path: 'work', content }));
const output = async (sandbox, command) => (await unwrap(sandbox.exec({ command }))).stdout;
const crash = async (directory, id) => unwrap(new DirectoryPlacement(await findSandbox(directory, id), {}).stop());

describe.for([
  ['this machine', (directory) => local({ directory })],
  ['another machine', (directory) => launcher({ argv: machine().argv, directory })],
])('on %s', ([, make]) => {
  test('of a removal and a resume one wins, and a remover that died holds nobody up', async () => {
    const directory = newStore();
    const provider = make(directory);
    const first = await unwrap(provider.create({ id: 'a' }));
    const abandoned = await unwrap(internalsOf(first).placement.claimRemoval());
    let rival: unknown;
    const overtaken = await destroyChecked(first, () =>
      attempt(async () => {
        rival = await unwrap(provider.resume({ id: 'a' }));
        await write(rival, 'acknowledged');
      }),
    );
    expect(overtaken._unsafeUnwrapErr().details.refused).toBe('resumed');
    expect([await unwrap(abandoned.commit()), await output(rival, 'cat work')]).toEqual([false, 'acknowledged']);

    const refusal = new SandboxError('NotEmpty', 'It has work.');
    expect((await destroyChecked(rival, () => errAsync(refusal)))._unsafeUnwrapErr()).toBe(refusal);
    expect(readdirSync(directory)).toEqual(['a']);

    // No handle from before the claim can write behind the check.
    const last = await unwrap(provider.resume({ id: 'a' }));
    await unwrap(
      destroyChecked(last, (quiet) =>
        attempt(async () => {
          expect((await last.writeFile({ path: 'work', content: 'late' })).isErr()).toBe(true);
          expect(await output(quiet, 'cat work')).toBe('acknowledged');
        }),
      ),
    );
    expect((await provider.resume({ id: 'a' }))._unsafeUnwrapErr().code).toBe('NotFound');
    expect(readdirSync(directory)).toEqual([]);
  });

  test('age counts from the last use, and a look by prune is none', async () => {
    const directory = newStore();
    const provider = make(directory);
    const path = join(directory, 'a/sandbox.json');
    const backdate = async () => {
      await crash(directory, 'a');
      writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), createdAt: '2020-01-01' }));
      for (const aged of [path, join(directory, 'a')]) utimesSync(aged, 1000, 1000);
    };
    await unwrap(provider.create({ id: 'a' }));
    await backdate();
    await unwrap(provider.resume({ id: 'a' }));
    await crash(directory, 'a');
    expect(await unwrap(provider.prune({ olderThanMs: 3_600_000, force: true }))).toEqual([]);
    await backdate();
    expect(await unwrap(provider.prune({ olderThanMs: 3_600_000 }))).toMatchObject([{ outcome: 'removed' }]);
  });

  test('a damaged record opens, with its spare or without, and can be destroyed', async () => {
    const directory = newStore();
    const provider = make(directory);
    const damage = (text, ...names) => names.map((name) => writeFileSync(join(directory, 'a', name), text));
    const sandbox = await unwrap(provider.create({ id: 'a' }));
    await write(sandbox, 'kept');
    damage('{"format":\0\xff', 'sandbox.json');
    const again = await unwrap(provider.resume({ id: 'a', env: { A: 'b' } }));
    expect(await output(again, 'cat work')).toBe('kept');
    await unwrap(again.stop());
    damage('', 'sandbox.json', '.spare.json');
    expect(await unwrap(provider.prune({ olderThanMs: 0 }))).toMatchObject([{ outcome: 'unknown' }]);
    const adopted = await unwrap(provider.resume({ id: 'a' }));
    expect(await output(adopted, 'cat work')).toBe('kept');
    await unwrap(adopted.stop());
    damage('null', 'sandbox.json');
    await unwrap(provider.destroy({ id: 'a' }));
    expect(readdirSync(directory)).toEqual([]);
  });
});

test('a resume in the midst of a prune wins, and keeps what it wrote', async () => {
  const directory = newStore();
  const provider = local({ directory });
  await unwrap(provider.create({ id: 'a' }));
  await crash(directory, 'a');
  const driver = directoryDriver({ name: 'local', capabilities: {} }, { directory });
  const resume = (id) => provider.resume({ id }).andThrough((rival) => rival.writeFile({ path: 'work', content: '' }));
  expect(await prune({ name: 'local', driver, resume }, { olderThanMs: 0 })).toMatchObject([{ outcome: 'running' }]);
  expect(existsSync(join(directory, 'a/workspace/work'))).toBe(true);
  await unwrap(provider.destroy({ id: 'a' }));
});

test.runIf(process.platform === 'linux')('a jail whose record is damaged stays a jail, with no network', async () => {
  const directory = newStore();
  const sandbox = await unwrap(native({ directory }).create({ id: 'a', network: { mode: 'allow-all' } }));
  await write(sandbox, 'kept');
  const provider = thisMachine(directory);
  for (const name of ['sandbox.json', '.spare.json']) {
    writeFileSync(join(directory, 'a', name), '');
    const opened = await unwrap(provider.resume({ id: 'a' }));
    expect(await output(opened, 'cat work; test -e ../sandbox.json && echo out')).toBe('kept');
    expect((await findSandbox(directory, 'a')).record).toMatchObject({ provider: 'native' });
    expect(internalsOf(opened).placement.settings.network).toBeUndefined();
    expect((await local({ directory }).resume({ id: 'a' }))._unsafeUnwrapErr().message).toContain('`native`');
  }
  const running = await unwrap(provider.resume({ id: 'a' }));
  writeFileSync(join(directory, 'a/sandbox.json'), '');
  await unwrap(provider.destroy({ id: 'a' }));
  expect([(await running.exec({ command: 'true' })).isErr(), readdirSync(directory)]).toEqual([true, []]);
});

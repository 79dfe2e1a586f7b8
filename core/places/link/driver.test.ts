import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { processTable } from '../../machine/host/processes/table.ts';
import { local } from '../../providers/local.ts';
import { eventually, failure } from '../../supervisor/store/fixtures/harness.ts';
import { unwrap } from '../../support/errors/result.ts';
import { linked, printed } from './fixtures/link.ts';
import { probe } from './probe.ts';

describe('the store', () => {
  it('has the layout and record of local, wherever it is', async () => {
    const { provider, home } = linked({ directory: `~/it's "$(a)" *\nstore` });
    const store = `${home}/it's "$(a)" *\nstore`;
    const sandbox = await unwrap(provider.create({ id: 'one' }));
    expect(sandbox.root).toBe(`${store}/one/workspace`);
    expect(fs.readdirSync(`${store}/one`).sort()).toEqual(['.spare.json', 'home', 'sandbox.json', 'tmp', 'workspace']);
    expect(fs.statSync(`${store}/one`).mode & 0o777).toBe(0o700);
    expect((await failure(local({ directory: store }).resume({ id: 'one' }))).message).toContain('belongs to `far`');
    await printed(sandbox, 'mkdir -p locked/in; chmod 0 locked');
    await unwrap(sandbox.destroy());
    expect(fs.readdirSync(store)).toEqual([]);
  });

  it('leaves alone a directory that it did not make, and lists a damaged record as unreadable', async () => {
    const { provider, store } = linked();
    for (const id of ['mine', 'torn']) fs.mkdirSync(`${store}/${id}`, { recursive: true });
    fs.writeFileSync(`${store}/torn/sandbox.json`, '{"format":\0');
    expect((await failure(provider.create({ id: 'mine' }))).code).toBe('AlreadyExists');
    expect((await failure(provider.destroy({ id: 'mine' }))).code).toBe('NotFound');
    expect((await failure(provider.resume({ id: 'torn' }))).message).toContain('damaged');
    expect(await unwrap(provider.list())).toEqual([{ id: 'torn', status: 'unreadable' }]);
    expect(fs.readdirSync(store).sort()).toEqual(['mine', 'torn']);
  });

  it.each([true, false])('works in an existing root and never deletes it (Node: %s)', async (node) => {
    const { provider, home } = linked({ node, root: '~/app' });
    expect(await failure(provider.create())).toMatchObject({
      code: 'NotFound',
      message: expect.stringContaining('/app'),
    });
    fs.mkdirSync(`${home}/app`);
    const sandbox = await unwrap(provider.create());
    await printed(sandbox, 'echo kept >file');
    fs.renameSync(`${home}/app`, `${home}/moved`);
    expect((await failure(provider.resume({ id: sandbox.id }))).message).toContain('is gone');
    fs.renameSync(`${home}/moved`, `${home}/app`);
    await unwrap(sandbox.destroy());
    expect(fs.readFileSync(`${home}/app/file`, 'utf8')).toBe('kept\n');
  });
});

it.each([true, false])('gives a short TMPDIR in place of one too long, until the destroy (Node: %s)', async (node) => {
  const { provider, store } = linked({ node, env: [`TMPDIR=/tmp${'/.'.repeat(40)}`] });
  const sandbox = await unwrap(provider.create({ id: 'one' }));
  const tmp = await printed(sandbox, 'printf %s "$TMPDIR"');
  expect([tmp.length <= 56, fs.realpathSync(tmp)]).toEqual([true, `${store}/one/tmp`]);
  await unwrap(sandbox.destroy());
  expect(fs.lstatSync(tmp, { throwIfNoEntry: false })).toBeUndefined();
});

it('opens a sandbox on one link, runs every call on one channel, and then hangs up', async () => {
  const { provider, link } = linked();
  await unwrap((await unwrap(provider.create({ id: 'one' }))).stop());
  await eventually(() => expect(link.live.size).toBe(0));
  Object.assign(link, { dials: 0, scripts: [] });
  const sandbox = await unwrap(provider.resume({ id: 'one' }));
  await Promise.all(Array.from({ length: 12 }, () => printed(sandbox, 'true')));
  expect([link.dials, link.scripts.length]).toEqual([1, 2]);
  await unwrap(sandbox.close());
  await eventually(() => expect(link.live.size).toBe(0));
});

it('replaces a supervisor that has the wrong hash, and uploads a sound one no more', async () => {
  const { provider, bin } = linked();
  // Another user id gives this test a directory for supervisors that no other test reads.
  const name = `test-${crypto.randomUUID()}`;
  fs.writeFileSync(`${bin}/id`, `#!/bin/sh\necho ${name}\n`, { mode: 0o755 });
  const fileAfterUse = async () => {
    await unwrap(provider.list());
    const path = `/tmp/sandbay-${name}/${fs.readdirSync(`/tmp/sandbay-${name}`).join()}`;
    return { path, inode: fs.statSync(path).ino, size: fs.statSync(path).size };
  };
  try {
    const first = await fileAfterUse();
    expect(await fileAfterUse()).toEqual(first);
    fs.appendFileSync(first.path, ';throw 1');
    expect((await fileAfterUse()).size).toBe(first.size);
    fs.chmodSync(`/tmp/sandbay-${name}`, 0o777);
    expect((await failure(provider.create())).message).toContain('0700');
  } finally {
    fs.rmSync(`${bin}/id`);
    fs.rmSync(`/tmp/sandbay-${name}`, { recursive: true, force: true });
  }
});

it('counts a Node older than 18 as none, and says what is missing', async () => {
  const { provider, bin, dial, settings } = linked({ node: false });
  fs.writeFileSync(`${bin}/node`, '#!/bin/sh\necho "$SANDBAY_CUE node 16.20.2 $0"\n', { mode: 0o755 });
  const missing = ['detach', 'watch', 'openFiles', 'terminals', 'ports', 'reverseTunnels'];
  expect(await unwrap(probe(dial, settings))).toMatchObject({ node: '16.20.2', missing });
  const { capabilities } = await unwrap(provider.create());
  expect(missing.filter((name) => capabilities[name])).toEqual([]);
});

it('probes the system, Node and git', async () => {
  const { dial, settings, bin } = linked();
  expect(await unwrap(probe(dial, settings))).toMatchObject({
    system: expect.stringMatching(/^(Linux|Darwin) /),
    node: execFileSync(`${bin}/node`, ['-v'], { encoding: 'utf8' }).trim().slice(1),
    git: expect.stringMatching(/^2\./),
    missing: [],
  });
});

it('holds variables without Node in one process, and in no script or file', async () => {
  const { provider, link, store } = linked({ node: false });
  const [secret, large] = [crypto.randomUUID(), 'é'.repeat(50_000)];
  const first = await unwrap(provider.create({ id: 'one', env: { A: 'old', EMPTY: '', LARGE: large } }));
  const marker = (await printed(first, 'env')).match(/SANDBAY_MARK_\w+/)[0];
  await unwrap(provider.resume({ id: 'one', env: { A: `${secret}\n'` } }));
  const third = await unwrap(provider.resume({ id: 'one' }));
  expect(await printed(third, `printf %s "$A\${EMPTY-unset}$LARGE"`)).toBe(`${secret}\n'${large}`);
  expect(link.scripts.join() + fs.readFileSync(`${store}/one/sandbox.json`)).not.toContain(secret);
  const holders = async () => (await processTable()).filter((entry) => /^\d{9}_/.test(entry.variable(marker) ?? ''));
  expect(await holders()).toHaveLength(1);
  await unwrap(provider.stop({ id: 'one' }));
  expect(await holders()).toEqual([]);
  await eventually(async () => expect((await failure(third.exec({ command: 'true' }))).code).toBe('Closed'));
});

import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { unwrap } from '../../support/errors/result.ts';
import { output, scene } from '../confine/fixtures/harness.ts';
import { doomedCaller } from './fixtures/doomed.ts';
import { withLock } from './locks.ts';

function counted(identity, command = 'echo whole >> log') {
  let runs = 0;
  const prepare = ({ sandbox }) => {
    runs += 1;
    return sandbox.exec({ command });
  };
  return { template: { identity, prepare }, runs: () => runs };
}

const leftovers = (store) => readdirSync(store).filter((name) => /^\.(new|template)-/.test(name));

describe.runIf(process.platform === 'linux')('templates on native', { timeout: 60_000 }, () => {
  test('one is prepared again for another identity or other walls, and always without identity or with a root', async () => {
    const { at, provider } = scene({ 'project/file': 'mine' });
    const runsFor = async (identity, options = {}) => {
      const { template, runs } = counted(identity);
      await unwrap(provider(options).create({ template, env: { KEY: 'not-for-disk' } }));
      return runs();
    };
    const root = at('project');
    const first = [runsFor('v1'), runsFor('v2'), runsFor('v1', { readable: [root] }), runsFor(undefined)];
    expect(await Promise.all(first)).toEqual([1, 1, 1, 1]);
    expect(await Promise.all([runsFor('v1'), runsFor(undefined), runsFor('v1', { root })])).toEqual([0, 1, 1]);
    expect(readFileSync(at('project/log'), 'utf8')).toBe('whole\n');
    expect(() => execFileSync('grep', ['-rq', 'not-for-disk', at('store')])).toThrow(
      expect.objectContaining({ status: 1 }),
    );
    expect((await unwrap(provider().listSnapshots())).map(({ kind }) => kind)).toEqual(Array(3).fill('template'));
  });

  test('neither a result nor its caches serve a template with another network, env or passed variable', async () => {
    const { provider } = scene();
    const command = 'mkdir -p ~/cache; echo "$KEY$PASSED." >> ~/cache/seen';
    const { template, runs } = counted('v1', command);
    const seenWith = async (more, passed = '') => {
      vi.stubEnv('PASSED', passed);
      const whole = { ...template, caches: { key: 'k', paths: ['cache'] }, ...more };
      return output(await unwrap(provider({ passEnv: ['PASSED'] }).create({ template: whole })), 'cat ~/cache/seen');
    };
    const network = (...allowedHosts) => ({ mode: 'custom', allowedHosts });
    const [one, two] = [{ KEY: 'one' }, { KEY: 'two' }];
    expect(await seenWith({ env: one, network: network('a.test', 'b.test') })).toBe('one.\n');
    expect([await seenWith({ env: one, network: network('b.test', 'a.test') }), runs()]).toEqual(['one.\n', 1]);
    expect([await seenWith({ env: one }), runs()]).toEqual(['one.\n', 2]);
    expect(await seenWith({ env: two })).toBe('two.\n');
    expect(await seenWith({ env: two }, '-passed')).toBe('two-passed.\n');
  });

  test('past the size limit, the least recently used goes, but no snapshot and none in use', {
    tags: 'thorough',
  }, async () => {
    const { at, provider } = scene();
    const small = provider({ maxTemplateBytes: 2.5 * 2 ** 20 });
    const command = 'head -c 1048576 /dev/urandom >big; ln big same';
    const create = (name) => unwrap(small.create({ template: { ...counted(name, command).template, name } }));
    const kept = async () => (await unwrap(small.listSnapshots())).sort((a, b) => a.label.localeCompare(b.label));
    await unwrap((await create('a')).snapshot({ label: 'mine' }));
    for (const name of ['b', 'a', 'c']) await create(name);
    const [oldest, ...rest] = await kept();
    expect([oldest, ...rest].map(({ label }) => label)).toEqual(['a', 'c', 'mine']);
    await withLock(at('store'), oldest.id, 'shared', undefined, () => create('d'));
    expect((await kept()).map(({ label }) => label)).toEqual(['a', 'd', 'mine']);
  });

  test('a waiter takes over from a preparer that is killed, whatever another waiter does', async () => {
    const { at, provider } = scene();
    const kill = await doomedCaller('prepare', at('store'));
    const { template, runs } = counted('v1');
    const waiting = [provider().create({ template }), provider().create({ template })];
    const impatient = await provider().create({ template, signal: AbortSignal.timeout(200) });
    expect(impatient).toMatchObject({ error: { code: 'Aborted' } });
    expect(await unwrap(provider().pruneSnapshots({ unusedForMs: 0 }))).toEqual([]);
    expect([runs(), leftovers(at('store')).length]).toEqual([0, 1]);
    await kill();
    for (const created of waiting) expect(await output(await unwrap(created), 'cat log')).toBe('whole\n');
    expect([runs(), leftovers(at('store'))]).toEqual([1, []]);
  });

  test('a preparer that fails leaves nothing, and pruning clears what a killed one left', {
    tags: 'thorough',
  }, async () => {
    const { at, provider } = scene();
    const failing = { identity: 'v2', prepare: () => Promise.reject(new Error('no compiler')) };
    const [failed, kill] = await Promise.all([
      provider().create({ template: failing }),
      doomedCaller('prepare', at('store')),
    ]);
    expect(failed).toMatchObject({ error: { code: 'TemplateFailed' } });
    await kill();
    expect(leftovers(at('store'))).toHaveLength(1);
    await unwrap(provider().pruneSnapshots({ unusedForMs: 0 }));
    expect([leftovers(at('store')), readdirSync(at('store/.locks'))]).toEqual([[], []]);
    expect([await unwrap(provider().listSnapshots()), await unwrap(provider().list())]).toEqual([[], []]);
  });

  test('creates get whole copies while the template is pruned again and again', { tags: 'thorough' }, async () => {
    const { provider } = scene();
    const { template } = counted('v1', 'for n in $(seq 200); do echo $n > $n; done');
    await unwrap(provider().create({ template }));
    let creating = true;
    const created = Promise.all([1, 2].map(() => unwrap(provider().create({ template })))).finally(() => {
      creating = false;
    });
    for (let round = 0; creating && round < 10; round += 1) await unwrap(provider().pruneSnapshots({ unusedForMs: 0 }));
    for (const sandbox of await created) expect(await output(sandbox, 'cat * | wc -l')).toBe('200\n');
    await unwrap(provider().pruneSnapshots({ unusedForMs: 0 }));
    expect(await unwrap(provider().listSnapshots())).toEqual([]);
  });

  test('a copy of one can escalate, since its paths lead nowhere outside; a newer record is refused by name', async () => {
    const { at, provider } = scene();
    const { template } = counted('v1', 'pwd > baked');
    const sandbox = await unwrap(provider({ approvals: { resolver: () => 'accept' } }).create({ template }));
    const baked = (await output(sandbox, 'cat baked', { escalate: true })).trim();
    expect([baked.startsWith(at('store')), existsSync(baked)]).toEqual([true, false]);

    const [{ id }] = await unwrap(provider().listSnapshots());
    writeFileSync(at(`store/.snapshots/${id}/snapshot.json`), '{"format":2}');
    expect(await provider().create({ template })).toMatchObject({ error: { message: expect.stringContaining(id) } });
    expect(await unwrap(provider().pruneSnapshots({ unusedForMs: 0 }))).toEqual([]);
    expect(await unwrap(provider().listSnapshots())).toEqual([{ id, kind: 'unreadable' }]);
    await unwrap(provider().removeSnapshot({ id }));
  });
});

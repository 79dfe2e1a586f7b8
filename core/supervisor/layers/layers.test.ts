import { once } from 'node:events';
import {
  existsSync,
  linkSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { type Sandbox, unwrap } from '../../index.ts';
import { scene } from '../confine/fixtures/harness.ts';
import { filling, listing, project } from './fixtures/project.ts';

const layered = { storage: 'layered' } as const;

async function run(sandbox: Sandbox, command: string, escalate?: boolean): Promise<string> {
  const { exitCode, stdout, stderr } = await unwrap(sandbox.exec({ command, escalate }));
  expect({ exitCode, stderr }).toMatchObject({ exitCode: 0 });
  return stdout;
}

const storeOf = ({ root }: Sandbox): string => dirname(dirname(root));
const layersIn = (store: string): string[] =>
  existsSync(join(store, '.layers')) ? readdirSync(join(store, '.layers')) : [];
const owns = ({ root }: Sandbox, path: string): boolean => existsSync(join(root, path));

async function start(options = {}) {
  const { provider, at } = scene();
  const native = provider({ ...layered, ...options });
  const source = await unwrap(native.create({ env: { KEPT: 'kept' } }));
  await run(source, project);
  return { at, provider, native, source, store: storeOf(source) };
}

describe.runIf(process.platform === 'linux')('layered storage', { timeout: 120_000 }, () => {
  test('a fork shares what is ignored, owns what is tracked, and no write reaches another sandbox', async () => {
    const { native, source, store } = await start();
    const before = await run(source, listing);
    const [one, other] = [await unwrap(source.fork()), await unwrap(source.fork())];
    expect(layersIn(store)).toHaveLength(2);
    for (const sandbox of [source, one]) {
      const paths = ['node_modules', 'app/node_modules', '../home/.cache', 'app/lib/b', 'src/__pycache__/c'];
      expect(paths.map((path) => owns(sandbox, path))).toEqual([false, false, false, true, true]);
      expect(await run(sandbox, listing)).toBe(before);
    }
    await run(
      one,
      'set -e; git mv src moved; git mv app/lib app/moved; rm -rf node_modules; echo x >>~/.cache/tool/name',
    );
    expect(await run(source, listing)).toBe(before);
    expect(await run(source, 'echo x >>node_modules/one/name; rm -r app ~/.cache; echo $KEPT')).toBe('kept\n');
    await unwrap(source.destroy());
    await unwrap(other.stop());
    const resumed = await unwrap(native.resume({ id: other.id }));
    expect(await run(resumed, listing)).toBe(before);
    for (const sandbox of [one, resumed]) await unwrap(sandbox.destroy());
    expect(layersIn(store)).toEqual([]);
  });

  test('what was deleted or replaced stays so in a snapshot, with either storage', async () => {
    const { provider, native, source } = await start();
    await unwrap(source.snapshot());
    await run(
      source,
      `${filling}; rm -r node_modules/one app ~/.cache/tool; mkdir ~/.cache/tool; fill app/node_modules/new; fill node_modules/three`,
    );
    const before = await run(source, listing);
    const { id } = await unwrap(source.snapshot());
    expect(await run(source, listing)).toBe(before);
    const plain = await unwrap(provider().create({ snapshot: id }));
    expect(owns(plain, 'node_modules/two/name')).toBe(true);
    const back = await unwrap(native.create({ snapshot: (await unwrap(plain.snapshot())).id }));
    for (const copy of [plain, back, await unwrap(native.create({ snapshot: id }))])
      expect(await run(copy, listing)).toBe(before);
  });

  test('a source that runs a program, watches, or has a hard link into a directory keeps it to itself', async () => {
    const { source, store } = await start();
    await run(source, 'rm -r ~/.cache; ln node_modules/one/name linked');
    const first = await unwrap(source.fork());
    await run(source, 'echo more >>linked; rm linked');
    const writer = await unwrap(source.spawn({ command: 'exec 3>>node_modules/two/name; echo; cd /; sleep 600' }));
    const second = await unwrap(source.fork());
    await unwrap(writer.kill());
    await unwrap(source.watch({ path: 'src' }));
    await unwrap(source.snapshot());
    expect(layersIn(store)).toEqual([]);
    expect(await run(first, 'cat node_modules/one/name')).toBe('node_modules/one\n');
    expect(await run(second, 'cat node_modules/one/name')).toBe('node_modules/one\nmore\n');
  });

  test('a hard link is found under a name that is not UTF-8, and such a name alone keeps nothing back', async () => {
    const { source, store } = await start();
    // As text, the two names are the same.
    const [odd, twin] = [String.raw`"$(printf '\377')"`, '\ufffd'];
    await run(source, `rm -r ~/.cache; mkdir ${odd} ${twin}; ln node_modules/one/name ${odd}/a; touch ${twin}/a`);
    const fork = await unwrap(source.fork());
    await run(source, `echo more >>${odd}/a; rm -r ${twin} ${odd}/a; touch ${odd}/b`);
    expect(await run(fork, 'cat node_modules/one/name')).toBe('node_modules/one\n');
    await unwrap(source.snapshot());
    expect(layersIn(store)).toHaveLength(1);
  });

  test('a hard link between the folders of a full copy does not lead into a layer', async () => {
    const { provider } = scene();
    const plain = await unwrap(provider().create());
    await run(plain, `${filling}; fill node_modules`);
    // As an escalated pnpm does.
    linkSync(join(plain.root, 'node_modules/name'), join(plain.root, '../home/linked'));
    const source = await unwrap(provider(layered).create({ snapshot: (await unwrap(plain.snapshot())).id }));
    const fork = await unwrap(source.fork());
    await run(source, 'echo more >>~/linked');
    expect([owns(fork, 'node_modules'), await run(fork, 'cat node_modules/name')]).toEqual([false, 'node_modules\n']);
  });

  test('a jailed process that has the id of an ended jail is not taken for it', async () => {
    const native = scene().provider(layered);
    const source = await unwrap(native.create());
    await unwrap(source.stop());
    const layers = join(source.root, '../layers');
    const lookalike = `mount -t tmpfs none "$1" && mkdir -p "$1/merged/workspace" &&
      read -r pid _ </proc/self/stat && echo "$pid" && cat && ls "$1" >&2`;
    const other = execa('unshare', ['-Urmpf', 'sh', '-c', lookalike, 'sh', layers]);
    writeFileSync(join(layers, 'jail.pid'), (await once(other.stdout, 'data'))[0]);
    const resumed = await native.resume({ id: source.id });
    other.stdin.end();
    // A start among its mounts would have left a file there.
    expect([(await other).stderr, resumed.isOk()]).toEqual(['merged', true]);
  });

  test('an escalated command has the same files as the jail', async () => {
    const { at, source } = await start({ approvals: { resolver: () => 'accept' } });
    await unwrap(source.snapshot());
    const seen = await run(source, `echo out >>node_modules/one/name; touch ${at('outside')}; id -u`, true);
    expect([seen, existsSync(at('outside'))]).toEqual([`${process.getuid?.()}\n`, true]);
    await run(source, `${filling}; fill node_modules/three`);
    await unwrap(source.snapshot());
    await run(source, 'echo in >>node_modules/one/name');
    expect(await run(source, 'cat node_modules/one/name', true)).toBe('node_modules/one\nout\nin\n');
  });

  test('a template becomes layers, hands its caches on, and its copies outlive it', async () => {
    const { provider } = scene();
    const native = provider(layered);
    const caches = { key: 'k', paths: ['.cache/tool'] };
    const from = (identity: string, command: string) =>
      unwrap(native.create({ template: { identity, caches, prepare: ({ sandbox }) => sandbox.exec({ command }) } }));
    const first = await from('1', project);
    const second = await from('2', 'cp ~/.cache/tool/name found');
    expect([owns(first, 'node_modules'), owns(second, 'found')]).toEqual([false, true]);
    await unwrap(native.pruneSnapshots({ unusedForMs: 0 }));
    expect(await run(first, 'cat node_modules/one/name')).toBe('node_modules/one\n');
  });

  test('a layer outlives a damaged record and lost hard links, and prune clears it once its user is gone', async () => {
    const { native, source, store } = await start();
    await unwrap(native.removeSnapshot({ id: (await unwrap(source.snapshot())).id }));
    await unwrap(source.stop());
    writeFileSync(join(source.root, '../sandbox.json'), '{');
    const claims = join(store, '.layers', layersIn(store)[0], 'claims');
    rmSync(claims);
    writeFileSync(claims, '');
    await unwrap(native.prune({ olderThanMs: 0 }));
    const resumed = await unwrap(native.resume({ id: source.id }));
    expect(await run(resumed, 'cat node_modules/one/name ~/.cache/tool/bulk | wc -c')).toBe(`${8 * 2 ** 20 + 17}\n`);
    await unwrap(resumed.stop());
    const trash = join(store, `.old-${crypto.randomUUID()}`);
    renameSync(dirname(source.root), trash);
    utimesSync(trash, 0, 0);
    await unwrap(native.prune({ olderThanMs: 0 }));
    expect(layersIn(store)).toEqual([]);
  });

  test('a jail whose old overlay lives on elsewhere makes no layer, and does not start until that is gone', {
    tags: 'thorough',
  }, async () => {
    const { native, source, store } = await start();
    const pid = readFileSync(join(source.root, '../layers/jail.pid'), 'utf8').trim();
    const user =
      readlinkSync(`/proc/${pid}/ns/user`) === readlinkSync('/proc/self/ns/user')
        ? []
        : ['-U', '--preserve-credentials'];
    const holder = execa('nsenter', ['-t', pid, '-m', ...user, 'unshare', '-m', 'sh', '-c', 'echo; exec cat']);
    await once(holder.stdout, 'data');
    expect(await source.fork()).toMatchObject({ error: { message: expect.stringContaining('its jail was ended') } });
    expect(layersIn(store)).toEqual([]);
    const refused = await native.resume({ id: source.id });
    expect(refused).toMatchObject({ error: { message: expect.stringContaining('still mounted elsewhere') } });
    holder.stdin.end();
    await holder;
    expect(await run(await unwrap(native.resume({ id: source.id })), 'cat node_modules/one/name')).toBe(
      'node_modules/one\n',
    );
  });

  test('a wrapped root is refused', async () => {
    const { at, provider } = scene({ 'project/file': '' });
    const refused = await provider({ ...layered, root: at('project') }).create();
    expect(refused).toMatchObject({ error: { code: 'InvalidInput', message: expect.stringContaining('`root`') } });
  });

  test('a file system without overlays is refused with the remedy, and left empty', async () => {
    const { at } = scene({ 'disk/.keep': '' });
    const program = `import { readdirSync } from 'node:fs'; import { native } from 'sandbay';
      const { error } = await native({ directory: process.argv[1] + '/store', storage: 'layered' }).create();
      console.log(error.code, error.message, readdirSync(process.argv[1]));`;
    // As a pretended root, it would use the real one's folder in /tmp.
    const asBefore = `unshare --map-user=${process.getuid()} --map-group=${process.getgid()}`;
    const onRamfs = `mount -t ramfs ramfs "$1" && exec ${asBefore} "$2" --input-type=module -e "$3" "$1"`;
    const { stdout } = await execa('unshare', [
      '-Urm',
      'sh',
      '-c',
      onRamfs,
      'sh',
      at('disk'),
      process.execPath,
      program,
    ]);
    expect(stdout).toMatch(/^Unavailable Cannot use layered storage.*leave out `storage`\. \[\]$/);
  });

  test('a long chain of forks stays shallow', { tags: 'thorough' }, async () => {
    const { source, store } = await start();
    // So many that they are copied on every core.
    await run(source, 'seq 3000 | xargs touch');
    let last = source;
    for (let step = 1; step <= 11; step += 1) {
      await run(last, `${filling}; fill node_modules/${step}; rm -rf node_modules/${step - 2} app; mkdir app`);
      const [before, next] = [await run(last, listing), await unwrap(last.fork())];
      expect([await run(last, listing), await run(next, listing)]).toEqual([before, before]);
      expect(readdirSync(join(next.root, '../layers/workspace')).length).toBeLessThanOrEqual(8);
      await unwrap(last.destroy());
      last = next;
    }
    expect(layersIn(store)).toHaveLength(4);
  });

  const orders = <T>(all: T[]): T[][] =>
    all.length === 0
      ? [[]]
      : all.flatMap((first) => orders(all.filter((one) => one !== first)).map((rest) => [first, ...rest]));

  test.for(orders(['source', 'snapshot', 'restored', 'fork']))(
    'removing %s, %s, %s and %s harms none of the others, and leaves no layer',
    { tags: 'thorough' },
    async (order) => {
      const { native, source, store } = await start();
      const { id } = await unwrap(source.snapshot());
      const restored = await unwrap(native.create({ snapshot: id }));
      await run(restored, `${filling}; fill node_modules/three`);
      const sandboxes = { source, restored, fork: await unwrap(restored.fork()) };
      for (const [index, name] of order.entries()) {
        await unwrap(name === 'snapshot' ? native.removeSnapshot({ id }) : sandboxes[name].destroy());
        for (const left of order.slice(index + 1)) {
          const sandbox = sandboxes[left] ?? (await unwrap(native.create({ snapshot: id })));
          const names = await run(sandbox, 'cat node_modules/*/name ~/.cache/tool/name | wc -l');
          expect(names).toBe(left === 'source' || left === 'snapshot' ? '3\n' : '4\n');
          if (left === 'snapshot') await unwrap(sandbox.destroy());
        }
      }
      expect(layersIn(store)).toEqual([]);
    },
  );
});

import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { processTable } from '../../machine/host/processes/table.ts';
import { findBubblewrap } from '../../supervisor/confine/availability.ts';
import { eventually, failure } from '../../supervisor/store/fixtures/harness.ts';
import { unwrap } from '../../support/errors/result.ts';
import { toolchain } from '../ssh/fixtures/tools.ts';
import { linked, printed } from './fixtures/link.ts';
import { probe } from './probe.ts';

vi.setConfig({ testTimeout: 90_000 });

/** A provider with `isolate`, on a machine that has what a jail needs. */
function jailed(options = {}) {
  const machine = linked({ isolate: true, ...options });
  fs.rmSync(`${machine.bin}/node`);
  fs.symlinkSync(process.execPath, `${machine.bin}/node`);
  fs.symlinkSync(findBubblewrap([]), `${machine.bin}/bwrap`);
  return machine;
}

/** Those of the account whose home that is. */
const supervisorsOf = async (home) =>
  (await processTable()).filter((entry) => entry.name.startsWith('sandbay-super') && entry.variable('HOME') === home);

const entriesOf = (store) => (fs.existsSync(store) ? fs.readdirSync(store).filter((name) => name !== '.locks') : []);

describe.skipIf(process.platform !== 'linux')('a jail behind a link, on Linux', () => {
  it('has layered storage', { tags: 'thorough' }, async () => {
    const source = await unwrap(jailed({ storage: 'layered' }).provider.create());
    await printed(source, 'mkdir node_modules; cd node_modules; seq 600 | xargs touch');
    const fork = await unwrap(source.fork());
    expect(fs.readdirSync(fork.root)).toEqual([]);
    await printed(source, 'rm node_modules/1');
    expect(await printed(fork, 'ls node_modules | wc -l')).toBe('600\n');
    for (const sandbox of [source, fork]) await unwrap(sandbox.destroy());
  });

  it('takes paths of that machine, keeps the login out, outlives its supervisor, and tells of a lost wall', async () => {
    vi.stubEnv('PASSED', 'from the caller');
    onTestFinished(() => vi.unstubAllEnvs());
    const { provider, home } = jailed({
      ...{ root: '~/project', readable: ['~/docs'], writable: ['~/cache'], hidden: ['~/project/.env'] },
      ...{ passEnv: ['PASSED'], env: ['LOGIN_TOKEN=of-the-login', 'PASSED=of-the-login'] },
      approvals: { resolver: () => 'accept' },
    });
    for (const folder of ['project', 'docs', 'cache']) fs.mkdirSync(`${home}/${folder}`);
    for (const file of ['project/.env', 'docs/a', 'private']) fs.writeFileSync(`${home}/${file}`, `${file}\n`);
    const sandbox = await unwrap(provider.create());
    const look = `cat .env ${home}/docs/a ${home}/private; echo "$PASSED"
      for one in docs cache; do touch ${home}/$one/new && echo "$one"; done
      cat /proc/*/environ /proc/*/cmdline | grep -c 'of-the-[l]ogin'`;
    expect(await printed(sandbox, look)).toBe('docs/a\nfrom the caller\ncache\n0\n');
    const outside = await unwrap(sandbox.exec({ command: `cat ${home}/private; echo $LOGIN_TOKEN`, escalate: true }));
    expect(outside.stdout).toBe('private\n\n');

    const waiting = await unwrap(sandbox.spawn({ command: 'read -r word; echo "$word"; sleep 300' }));
    const [supervisor] = await supervisorsOf(home);
    process.kill(supervisor.pid, 'SIGKILL');
    await unwrap(waiting.write({ content: 'on\n' }));
    expect(String(Buffer.from((await waiting.stdout.getReader().read()).value))).toBe('on\n');

    const ending = failure(waiting.wait());
    execFileSync('sed', ['-i', 's/$/!/', `${home}/project/.env`]);
    expect((await ending).message).toContain('left it without its wall');
    await eventually(async () => expect(await supervisorsOf(home)).toEqual([]));
  });

  it('stays a jail under a provider without `isolate`, even with its records lost, and not the reverse', async () => {
    const { provider, other, home, store } = jailed();
    const plain = other({});
    fs.writeFileSync(`${home}/private`, 'private');
    await unwrap((await unwrap(provider.create({ id: 'jail' }))).close());
    for (const lost of [[], ['sandbox.json', '.spare.json']]) {
      for (const name of lost) fs.writeFileSync(`${store}/jail/${name}`, '');
      const sandbox = await unwrap(plain.resume({ id: 'jail' }));
      expect(sandbox.capabilities.isolation).toBe(true);
      expect(await printed(sandbox, `cat ${home}/private; echo ran`)).toBe('ran\n');
      await unwrap(sandbox.close());
    }
    const open = await unwrap(plain.create({ id: 'open' }));
    expect((await failure(provider.resume({ id: 'open' }))).code).toBe('NotFound');
    await unwrap(open.destroy());
  });

  it.for([undefined, 'stored'])(
    'is not made if the link drops during its template (%s)',
    { tags: 'thorough' },
    async (identity) => {
      const { provider, link, store } = jailed();
      const prepare = ({ sandbox }) => {
        link.cut();
        return sandbox.exec({ command: 'true' });
      };
      expect((await failure(provider.create({ template: { identity, prepare } }))).code).toBe('ConnectionLost');
      await eventually(() => expect(entriesOf(store)).toEqual([]));
      if (identity === undefined) return;
      // Its lock is free, and nothing of it was stored.
      const again = ({ sandbox }) => sandbox.exec({ command: 'echo whole >made' });
      const sandbox = await unwrap(provider.create({ template: { identity, prepare: again } }));
      expect(await printed(sandbox, 'cat made')).toBe('whole\n');
    },
  );

  it.for([
    ['bubblewrap', /apt install bubblewrap/],
    ['a new Node', /Node 22.12 or later, but this is 18/],
    ['any Node', /Node 22.12 or later, but there is none/],
  ])('is refused for want of %s, which a probe tells first', async ([lack, remedy]) => {
    const { other, dial, bin, store } = linked({ node: false });
    if (lack !== 'any Node')
      fs.symlinkSync(lack === 'bubblewrap' ? process.execPath : toolchain('node18', 'node'), `${bin}/node`);
    const { isolation } = await unwrap(probe(dial, { loginShell: false }));
    expect(`${isolation.problem} ${isolation.remedy}`).toMatch(remedy);
    const error = await failure(other({ isolate: true }).create());
    expect(error).toMatchObject({ code: 'Unavailable', message: expect.stringMatching(remedy) });
    expect(entriesOf(store)).toEqual([]);
  });
});

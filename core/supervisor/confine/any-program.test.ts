import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { thorough } from '../../../scripts/fixtures/thorough.ts';
import { gatewaysIn } from './fixtures/gateways.ts';
import { git } from './fixtures/harness.ts';
import { ports } from './fixtures/own-network/ports.ts';
import { asNobody, mayMakeNetwork, ownNetwork } from './fixtures/own-network/world.ts';

// 10.77.0.2 and fd77::2 have the same servers as these, and every name leads to these.
const policy = { mode: 'custom', allowedHosts: ['*.ok.test'], allowedCIDRs: ['10.77.0.1/32', 'fd77::1/128'] };
const headers = { authorization: 'Bearer the-token' };
const transformations = [{ match: { host: 'repo.ok.test', port: ports.tls }, transform: { headers } }];
const pom = `https://repo.ok.test:${ports.tls}/maven/team/a/1/a-1.pom`;
const slow = { tags: 'thorough' };

const get = async (sandbox, host, path = '') =>
  (await sandbox.bare('curl -gs "$1"', `http://${host}:${ports.site}/${path}`)).stdout;
const node = (sandbox, program) => sandbox.bare('exec node -e "$1"', program);
const dial = (port) => `net.connect({ host: 'db.ok.test', port: ${port} })`;

describe.skipIf(!mayMakeNetwork)('programs that ignore proxies, in a network that only root can give the test', () => {
  let world: Awaited<ReturnType<typeof ownNetwork>>;
  const tool = (path) => world.at(`.toolchain/${path}`);

  /** Each Java's own store also holds an authority that nothing else trusts. */
  async function installJava(kind, ...format) {
    const [prefix, store] = [world.at(`.${kind}`), world.at(`${kind}.store`)];
    const keytool = [tool('maven/bin/keytool'), '-importcert', '-noprompt', '-storepass', 'changeit'];
    await world.run(...keytool, '-storetype', kind, ...format, '-keystore', store, '-file', world.at(`${kind}.pem`));
    mkdirSync(prefix);
    await world.run('mount', '--bind', tool('maven'), prefix);
    await world.run('mount', '--bind', store, `${prefix}/lib/jvm/lib/security/cacerts`);
  }

  async function startPostgres() {
    const [bin, data] = [tool('postgresql/bin'), world.at('postgres')];
    await world.run(...asNobody, `${bin}/initdb`, '--no-sync', '--no-locale', '--username=ann', data);
    writeFileSync(`${data}/pg_hba.conf`, 'host all all all trust\n');
    await world.serve([...asNobody, `${bin}/postgres`, '-D', data, '-h', '*', '-k', ''], 'ready to accept');
  }

  beforeAll(async () => {
    world = await ownNetwork();
    git(world.at(''), 'init', 'repository');
    git(world.at('repository'), 'commit', '--allow-empty', '-m', 'From outside');
    await world.serve([tool('redis/bin/redis-server'), '--protected-mode', 'no', '--save', ''], 'Ready to accept');
    if (!thorough) return;
    const noPassword = ['certProtectionAlgorithm', 'macAlgorithm'].map((name) => `-J-Dkeystore.pkcs12.${name}=NONE`);
    await Promise.all([startPostgres(), installJava('jks'), installJava('pkcs12', ...noPassword)]);
  });
  afterAll(() => world?.end());

  describe.for([
    ['root', []],
    ['an ordinary user', asNobody],
  ])('for %s', ([, through]) => {
    let sandbox: Awaited<ReturnType<typeof world.sandbox>>;
    const allow = () => sandbox.call('setNetworkPolicy', { policy });

    beforeAll(async () => {
      const large = thorough ? [tool('postgresql/bin'), world.at('.jks/bin')] : [];
      const variables = thorough ? { JAVA_HOME: world.at('.pkcs12/lib/jvm') } : {};
      sandbox = await world.sandbox({ through, first: [tool('redis/bin'), ...large], variables, readable: [tool('')] });
      expect(sandbox.capabilities.transparentNetwork).toBe(true);
      await allow();
      await sandbox.call('addRequestTransformations', { transformations });
      world.seen.length = 0;
    });

    /** `$1` in the script is the host. */
    async function worksOnlyIfAllowed(script, port, stdout, name = 'db') {
      expect(await sandbox.bare(script, `${name}.no.test`)).toMatchObject({
        outcome: 'exited',
        exitCode: expect.toSatisfy(Boolean),
      });
      expect(await sandbox.denied()).toContain(`${name}.no.test ${port}`);
      expect(await sandbox.bare(script, `${name}.ok.test`)).toMatchObject({ exitCode: 0, stdout });
    }

    test('redis-cli reaches Redis', () => worksOnlyIfAllowed('redis-cli -h "$1" ping', 6379, 'PONG\n'));

    test('psql reaches Postgres', slow, () =>
      worksOnlyIfAllowed('psql -h "$1" -U ann -Atc "select 6 * 7" postgres', 5432, '42\n'),
    );

    test('git clones over SSH', async () => {
      const { port, identityFile } = world.ssh;
      await sandbox.bare('umask 077; printf %s "$1" >key', readFileSync(identityFile, 'utf8'));
      const script = `GIT_SSH_COMMAND='ssh -F /dev/null -i key -oStrictHostKeyChecking=no' \\
        git clone -q "ssh://tester@$1:${port}${world.at('repository')}" && git -C repository log --format=%s`;
      await worksOnlyIfAllowed(script, port, 'From outside\n');
    });

    test('a server may speak first', async () => {
      const { stdout } = await sandbox.bare(`bash -c 'head -c 8 </dev/tcp/db.ok.test/${world.ssh.port}'`);
      expect(stdout).toBe('SSH-2.0-');
    });

    test('Maven downloads with a token that it never sees', slow, async () => {
      const script = `echo "<project><modelVersion>4.0.0</modelVersion><artifactId>b</artifactId>
        <parent><groupId>team</groupId><artifactId>a</artifactId><version>1</version></parent>
        <repositories><repository><id>central</id><url>https://$1:${ports.tls}/maven</url></repository></repositories>
        </project>" >pom.xml; rm -rf ~/.m2; mvn -B validate`;
      await worksOnlyIfAllowed(script, ports.tls, expect.stringContaining('BUILD SUCCESS'), 'repo');
    });

    test.for(['jks', 'pkcs12'])(
      'a Java with a %s store trusts the sandbox, and what it did before',
      slow,
      async (kind) => {
        const content = `class Get { public static void main(String[] urls) throws Exception {
        for (var url : urls) java.net.URI.create(url).toURL().openStream().transferTo(System.out); } }`;
        await sandbox.call('writeFile', { path: 'Get.java', content });
        const own = `https://repo.ok.test:${ports[kind]}`;
        const { stdout, stderr } = await sandbox.bare(
          '"$@"',
          world.at(`.${kind}/lib/jvm/bin/java`),
          'Get.java',
          pom,
          own,
        );
        expect(stdout, stderr).toMatch(/^<project>.*outside 10.77.0.1$/);
        expect(await sandbox.bare('curl -s "$1"', own)).toMatchObject({ exitCode: 60 });
      },
    );

    test('curl trusts the sandbox’s authority with no variable', async () => {
      expect(await sandbox.bare('env -i curl -fsS "$1"', pom)).toMatchObject({
        stdout: expect.stringContaining('<project>'),
      });
    });

    test('IPv6 works by address and by name', async ({ skip }) => {
      skip(!existsSync('/proc/net/if_inet6'), 'This machine has no IPv6.');
      const answers = await Promise.all(['[fd77::1]', 'six.ok.test', '[fd77::2]'].map((host) => get(sandbox, host)));
      expect(answers).toEqual(['outside fd77::1', 'outside fd77::1', '']);
      expect(await sandbox.denied()).toContain(`fd77::2 ${ports.site}`);
      const { stdout } = await sandbox.bare(`for family in -4 -6; do curl -s $family six.ok.test:${ports.site}; done`);
      expect(stdout).toBe('outside fd77::1'.repeat(2));
    });

    test('a server in the sandbox may have the port of one outside', async () => {
      const program = `http.createServer((_, response) => response.end('inside')).listen(${ports.site}, () => {
        const urls = ['localhost', '10.77.0.1', 'db.ok.test'].map((host) => host + ':${ports.site}');
        child_process.execFile('curl', ['-sw,', ...urls], (_, stdout) => process.stdout.write(stdout, process.exit));
      })`;
      expect((await node(sandbox, program)).stdout).toBe('inside,outside 10.77.0.1,outside 10.77.0.1,');
    });

    test('no look-up leaves for a name that is denied, whichever server is asked', async () => {
      const program = `dns.setServers(['10.77.0.1']); dns.resolve4('asked.no.test', (_, found) => console.log(found[0]))`;
      expect((await node(sandbox, program)).stdout).toMatch(/^198\.18\./);
      expect([await get(sandbox, 'leak.no.test'), await get(sandbox, 'new.ok.test')]).toEqual([
        '',
        'outside 10.77.0.1',
      ]);
      await expect.poll(() => world.seen).toContain('look-up new.ok.test');
      expect(world.seen.filter((line) => line.includes('no.test'))).toEqual([]);
    });

    test('an allowed name in SNI or Host does not open a denied address', async () => {
      for (const [scheme, port] of Object.entries({ http: ports.site, https: ports.tls })) {
        const host = `repo.ok.test:${port}`;
        const { stdout } = await sandbox.bare('curl -sk --resolve "$1:10.77.0.2" "$2://$1/lie"', host, scheme);
        expect([stdout, await sandbox.denied()]).toEqual(['', expect.arrayContaining([`10.77.0.2 ${port}`])]);
      }
      expect(world.seen.filter((line) => line.endsWith('/lie'))).toEqual([]);
    });

    test('UDP fails at once, even to an allowed address', async () => {
      const program = `dgram.createSocket('udp4').unref().send('x', ${ports.site}, '10.77.0.1', (error) => console.log(error.code))`;
      expect((await node(sandbox, program)).stdout).toBe('EPERM\n');
      expect(world.seen).not.toContain('datagram');
    });

    test('no bytes are lost by a half-close, or by closing straight after sending', async () => {
      const program = `${dial(ports.count)}.end(Buffer.alloc(8e6)).on('data', (count) => console.log('half', +count));
        for (const size of [5, 8_000_001]) { const socket = ${dial(ports.count)}; socket.write(Buffer.alloc(size), () => socket.destroy()); }
        const late = ${dial(ports.flood)};
        setTimeout(async () => console.log('late', Buffer.concat(await late.toArray()).length), 200);`;
      const { stdout } = await node(sandbox, program);
      expect(stdout.trim().split('\n').sort()).toEqual(['half 8000000', 'late 8000000']);
      await expect.poll(() => world.seen).toEqual(expect.arrayContaining(['received 5', 'received 8000001']));
    });

    test('the jail cannot change its rules or routes, even with every capability in a namespace of its own', async () => {
      const changes = ['nft flush ruleset', 'ip route delete default', 'ip address add 10.77.0.2/32 dev lo'];
      for (const change of changes.flatMap((command) => [command, `unshare --user --keep-caps ${command}`])) {
        const { stderr } = await sandbox.bare(`PATH=$PATH:/usr/sbin:/sbin; ${change}`);
        expect(stderr, change).toContain('Operation not permitted');
      }
      expect(await get(sandbox, '10.77.0.1')).toBe('outside 10.77.0.1');
    });

    /** Opens a connection that waits and one that only writes, and gives their ends. */
    async function connected() {
      world.seen.length = 0;
      const scripts = ['echo >&3; cat <&3', 'while echo >&3; do sleep 0.05; done'];
      const ends = scripts.map((script) =>
        sandbox.bare('bash -c "$1"', `exec 3<>/dev/tcp/db.ok.test/${ports.count}; ${script}`),
      );
      await expect.poll(() => world.seen.filter((line) => line === 'sending')).toHaveLength(2);
      return async () => {
        for (const { outcome } of await Promise.all(ends)) expect(outcome).not.toBe('timedOut');
        await expect.poll(() => world.seen.filter((line) => line.startsWith('received'))).toHaveLength(2);
      };
    }

    test('tightening the policy closes connections, also one that only writes', async () => {
      const closed = await connected();
      await sandbox.call('setNetworkPolicy', { policy: { ...policy, allowedHosts: ['other.ok.test'] } });
      await closed();
      expect(await sandbox.denied()).toContain(`db.ok.test ${ports.count}`);
      await allow();
    });

    test('killing the gateway closes connections, and opens nothing', async () => {
      const closed = await connected();
      process.kill(gatewaysIn(sandbox.home)[0], 'SIGKILL');
      await closed();
      for (const host of ['10.77.0.1', '10.77.0.2', 'dead.ok.test']) expect(await get(sandbox, host, 'dead')).toBe('');
      expect(await sandbox.denied()).toContain(`dead.ok.test ${ports.site}`);
      expect(await get(sandbox, '10.77.0.1')).toBe('outside 10.77.0.1');
      expect(world.seen.filter((line) => line.includes('dead'))).toEqual([]);
    });
  });

  function shadow(name, script) {
    mkdirSync(world.at(`.${name}`));
    writeFileSync(world.at(`.${name}/${name}`), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    return { first: [world.at(`.${name}`)], through: asNobody };
  }
  const withoutSbin = ['unshare', '--mount', 'sh', '-c', 'mount -t tmpfs tmpfs /usr/sbin && exec "$@"', 'sh'];

  test.for([
    ['`nft` is not installed', () => ({ withNft: false, through: [...withoutSbin, ...asNobody] })],
    ['rules do not load: No such table', () => shadow('nft', 'echo No such table >&2; exit 1')],
    [
      'cannot start inside bubblewrap',
      () => shadow('bwrap', `exec ${world.at('.tools/bin/bwrap')} --unshare-user --disable-userns "$@"`),
    ],
  ])('the proxy works, and nothing else does, where doctor says: %s', async ([problem, machine]) => {
    const sandbox = await world.sandbox(machine());
    expect(sandbox.capabilities).toMatchObject({ networkPolicy: true, transparentNetwork: false });
    expect((await sandbox.call('doctor')).slice(0, 2)).toMatchObject([
      { name: 'isolation', status: 'ok' },
      { name: 'network', status: 'limited', detail: expect.stringContaining(problem), remedy: expect.any(String) },
    ]);
    await sandbox.call('setNetworkPolicy', { policy });
    expect(await sandbox.call('exec', { command: `curl -s db.ok.test:${ports.site}` })).toMatchObject({
      stdout: 'outside 10.77.0.1',
    });
    for (const host of ['10.77.0.1', '10.77.0.2', '[fd77::1]', 'db.ok.test']) expect(await get(sandbox, host)).toBe('');
  });

  test('a jail over SSH serves them too', slow, async () => {
    const sandbox = await world.sandbox({ remote: world.ssh });
    expect(sandbox.capabilities.transparentNetwork).toBe(true);
    await sandbox.call('setNetworkPolicy', { policy });
    expect([await get(sandbox, 'db.ok.test'), await get(sandbox, 'db.no.test')]).toEqual(['outside 10.77.0.1', '']);
    expect(await sandbox.denied()).toEqual([`db.no.test ${ports.site}`]);
  });
});

import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { expect, onTestFinished, test, vi } from 'vitest';
import { images } from '../../../../scripts/fixtures/podman/bed.ts';
import { podman, usePodman } from '../../../../scripts/fixtures/podman/use.ts';
import { createAuthority, issueCertificate } from '../../../gateway/authority.ts';
import { user } from '../../../gateway/registries/fixtures/user.ts';
import { container } from '../../../index.ts';
import { allow } from '../../../runs/allow.ts';
import { gatewaysIn, procFile } from '../../../supervisor/confine/fixtures/gateways.ts';
import { output, scene } from '../../../supervisor/confine/fixtures/harness.ts';
import { unwrap } from '../../../support/errors/result.ts';

usePodman();
vi.setConfig({ testTimeout: 120_000 });

const host = '127.0.0.2';
const network = { mode: 'custom', allowedCIDRs: [`${host}/32`] };
const transformations = [{ match: { host }, transform: { headers: { 'x-key': 'the-secret' } } }];
const eventually = (read) => expect.poll(read, { timeout: 90_000, interval: 100 });
const slow = { tags: 'thorough' };

function yard(options = {}, { at, scratch } = scene()) {
  const provider = container({ engine: 'podman', image: images.full, directory: at('containers'), ...options });
  onTestFinished(async () => {
    for (const { id } of await unwrap(provider.list())) await provider.destroy({ id });
  });
  const record = (id = 'a') => readFileSync(at(`containers/${id}/sandbox.json`), 'utf8');
  const create = (input = {}) => unwrap(provider.create({ id: 'a', ...input }));
  return {
    provider,
    create,
    record,
    box: () => JSON.parse(record()).container.id,
    gateways: () => gatewaysIn(scratch),
  };
}

/** Notes the headers of each request by the first part of its path, and answers with what it was sent. */
async function site(authority?, address = host) {
  const seen = {};
  const answer = (request, response) => {
    seen[request.url.split('/')[1]] = request.headers['x-key'] ?? request.headers.authorization ?? 'none';
    request.pipe(response);
  };
  const server = authority ? https.createServer(issueCertificate(authority, host), answer) : http.createServer(answer);
  onTestFinished(() => void server.close());
  await once(server.listen(0, address), 'listening');
  return { seen, url: `${authority ? 'https' : 'http'}://${address}:${server.address().port}` };
}

const status = (sandbox, url) =>
  output(sandbox, 'curl -s -o /dev/null -w "%{http_code}" "$URL"', { env: { URL: url } });
const childrenOf = (pid) => procFile(pid, `task/${pid}/children`).split(' ').filter(Boolean).map(Number);
const isRunning = async (box) => (await podman('inspect', '--format={{.State.Running}}', box)) === 'true';

test('programs trust a brokered host unaided, the pipe comes back, and nothing opens once the gateway is dead', async () => {
  const [made, world] = [scene(), createAuthority()];
  writeFileSync(made.at('world.pem'), `${world.key}${world.certificate}`);
  vi.stubEnv('ENGINE_SETTING', 'for-the-engine');
  const { create, gateways, record, box } = yard({ extraCertificates: [made.at('world.pem')] }, made);
  const [sandbox, { url, seen }] = await Promise.all([create(), site(world)]);
  expect(sandbox.capabilities).toMatchObject({ networkPolicy: true, brokering: true, transparentNetwork: false });
  expect(await status(sandbox, 'http://early.test/')).toBe('403');
  expect(gateways()).toEqual([]);

  await unwrap(sandbox.setNetworkPolicy({ policy: network }));
  await unwrap(sandbox.addRequestTransformations({ transformations }));
  const command = `curl -sS "$URL/curl" && curl -sS -x socks5h://127.0.0.1:23128 "$URL/socks" && git ls-remote "$URL/git"`;
  expect(await unwrap(sandbox.exec({ command, env: { URL: url } }))).toMatchObject({ exitCode: 0, stderr: '' });
  expect(seen).toEqual({ curl: 'the-secret', socks: 'the-secret', git: 'the-secret' });
  expect(await unwrap(sandbox.listDenials())).toMatchObject([{ host: 'early.test', count: 1 }]);

  const [gateway] = gateways();
  const [pipe] = childrenOf(gateway);
  expect(procFile(pipe, 'environ')).toContain('for-the-engine');
  const visible = [
    await output(sandbox, 'cat /dev/shm/sandbay/network/*.pem /proc/[0-9]*/environ /proc/[0-9]*/cmdline'),
    await podman('inspect', box()),
    ...[record(), procFile(gateway, 'environ'), procFile(gateway, 'cmdline'), procFile(pipe, 'cmdline')],
  ];
  for (const text of visible)
    expect([text.length > 0, /PRIVATE KEY|the-secret|for-the-engine/.test(text)]).toEqual([true, false]);

  process.kill(pipe, 'SIGKILL');
  await eventually(() => childrenOf(gateway).filter((pid) => pid !== pipe)).not.toEqual([]);
  await eventually(() => status(sandbox, `${url}/reopened`)).toBe('200');
  expect(seen.reopened).toBe('the-secret');

  process.kill(gateway, 'SIGKILL');
  await eventually(gateways).toEqual([]);
  const direct = 'for proxy in "" "*"; do curl -s -m 1 --noproxy "$proxy" "$URL/dead"; echo $?; done';
  expect((await output(sandbox, direct, { env: { URL: url } })).split('\n')).not.toContain('0');
  await unwrap(sandbox.setNetworkPolicy({ policy: network }));
  expect(await status(sandbox, `${url}/new`)).toBe('200');
  expect([seen.dead, seen.new, sandbox.missingSecrets]).toEqual([undefined, 'none', [host]]);

  const [last] = gateways();
  const left = [last, ...childrenOf(last)];
  await unwrap(sandbox.destroy());
  expect(left.map((pid) => procFile(pid, 'cmdline')).join('')).toBe('');
});

test('large bodies and many connections at once arrive whole', slow, async () => {
  const [sandbox, { url }] = await Promise.all([yard().create({ network }), site()]);
  const content = randomBytes(24 * 1024 * 1024);
  await unwrap(sandbox.writeFile({ path: 'large', content }));
  const env = { URL: url };
  const sum = createHash('sha256').update(content).digest('hex');
  for (const way of ['', '--proxytunnel'])
    expect(await output(sandbox, `curl -sS ${way} -T large "$URL/" | sha256sum`, { env })).toContain(sum);
  const many =
    'curl -s -Z --parallel-immediate --parallel-max 300 -w "%{http_code}\\n" "$URL/[1-600]" | sort | uniq -c';
  expect((await output(sandbox, many, { env })).trim()).toBe('600 200');
});

test('a gateway keeps no idle container up, and ends after it', slow, async () => {
  const { create, gateways, box } = yard();
  const sandbox = await create({ network });
  expect(gateways()).toHaveLength(1);
  await unwrap(sandbox.close());
  await eventually(gateways).toEqual([]);
  expect(await isRunning(box())).toBe(false);
});

test('a secret outlasts an idle container, but not one that was removed', slow, async () => {
  const { provider, create, gateways, box } = yard();
  const [sandbox, { url, seen }] = await Promise.all([create({ network }), site()]);
  await unwrap(sandbox.addRequestTransformations({ transformations }));
  await unwrap(sandbox.close());
  await eventually(() => isRunning(box())).toBe(false);
  const again = await unwrap(provider.resume({ id: 'a' }));
  expect([await status(again, `${url}/later`), seen.later, again.missingSecrets]).toEqual(['200', 'the-secret', []]);
  await unwrap(again.close());
  await podman('rm', '--force', '--time=0', box());
  await eventually(gateways).toEqual([]);
});

test('with idleStopMs a secret stays while a detached process runs, and then goes', slow, async () => {
  const { create, gateways } = yard();
  const [sandbox, { url, seen }] = await Promise.all([create({ network, idleStopMs: 1000 }), site()]);
  await unwrap(sandbox.addRequestTransformations({ transformations }));
  await unwrap(sandbox.spawn({ command: 'sleep 7; curl "$URL/late"', env: { URL: url }, detached: true }));
  await unwrap(sandbox.close());
  await eventually(() => seen.late).toBe('the-secret');
  await eventually(gateways).toEqual([]);
});

test(
  'an image keeps its user, authorities and Java options, and a copy trusts only its own authority',
  slow,
  async () => {
    const [world, own] = [createAuthority(), createAuthority()];
    const base = await podman('create', images.ownWays);
    const made = scene({ 'own.pem': own.certificate, 'world.pem': world.certificate });
    await podman('cp', made.at('own.pem'), `${base}:/etc/own.pem`);
    const variables = ['SSL_CERT_FILE=/etc/own.pem', 'NODE_EXTRA_CA_CERTS=/etc/own.pem', 'MAVEN_OPTS=-Xmx1g'];
    const changes = [...variables, 'NODE_OPTIONS=--require=/absent'].map((pair) => `--change=ENV ${pair}`);
    await podman('commit', ...changes, base, 'localhost/own-roots:1');
    const { create, gateways } = yard(
      { image: 'localhost/own-roots:1', extraCertificates: [made.at('world.pem')] },
      made,
    );
    const [sandbox, ofImage, ofCaller] = await Promise.all([create({ network }), site(own), site(world)]);
    expect(await output(sandbox, 'id -un; echo "$MAVEN_OPTS"')).toMatch(/^user\n-Xmx1g -Dhttp\.proxyHost/);
    expect([await status(sandbox, ofImage.url), await status(sandbox, ofCaller.url)]).toEqual(['200', '200']);
    const system = await output(sandbox, 'grep -vxFf "$SSL_CERT_FILE" /etc/ssl/certs/ca-certificates.crt; echo $?');
    expect(system).toBe('1\n');
    await unwrap(sandbox.addRequestTransformations({ transformations }));

    const copy = await unwrap(sandbox.fork({ id: 'b' }));
    const trusted = async (one) => (await output(one, 'cat "$NODE_EXTRA_CA_CERTS"')).match(/^M.+$/gm);
    const [[authority], ofCopy] = [await trusted(sandbox), await trusted(copy)];
    expect(ofCopy).toContain(own.certificate.split('\n')[1]);
    expect(ofCopy).not.toContain(authority);
    await status(copy, `${ofCaller.url}/copy`);
    await status(sandbox, `${ofCaller.url}/source`);
    expect(ofCaller.seen).toMatchObject({ copy: 'none', source: 'the-secret' });
    expect(await podman('inspect', ...(await podman('images', '-aq')).split('\n'))).not.toMatch(
      /23128|sandbay\/network/,
    );
    await unwrap(sandbox.stop());
    expect(gateways()).toHaveLength(1);
  },
);

test('`allow` opens a host to a process that already runs', slow, async () => {
  const { provider, create } = yard();
  const [sandbox, { url }] = await Promise.all([create(), site()]);
  const command = 'until curl -sf "$URL/allowed"; do touch refused; sleep 0.2; done';
  const child = await unwrap(sandbox.spawn({ command, env: { URL: url } }));
  await eventually(() => output(sandbox, 'ls')).toBe('refused\n');
  await unwrap(allow(provider, 'a', [host]));
  expect(await unwrap(child.wait())).toMatchObject({ exitCode: 0 });
});

test('a template reaches the user’s registry on loopback, with a token that never enters', slow, async () => {
  const { url, seen } = await site(undefined, '127.0.0.1');
  const { create } = yard({}, user({ '.npmrc': `registry=${url}/\n${url.slice(5)}/:_authToken=the-token\n` }));
  const command = `cat "$HOME/.npmrc" >seen; curl -sf -H "Authorization: Bearer $(sed -n 's/.*_authToken=//p' seen | tr -d '"')" ${url}/package`;
  const sandbox = await create({ template: { prepare: ({ sandbox }) => sandbox.exec({ command }) } });
  expect(seen).toEqual({ package: 'Bearer the-token' });
  expect(await output(sandbox, 'cat seen')).not.toContain('the-token');
  expect(await status(sandbox, url)).toBe('000');
});

test('an image without Node has deny-all alone, and says what to do', slow, async () => {
  const { provider, create, gateways } = yard({ image: images.noNode });
  const refusal = { code: 'Unsupported', message: expect.stringContaining('Add Node to the image') };
  expect((await provider.create({ id: 'a', network })).error).toMatchObject(refusal);
  const sandbox = await create({ network: { mode: 'deny-all' } });
  expect(sandbox.capabilities).toMatchObject({ networkPolicy: false, brokering: false, transparentNetwork: false });
  expect((await sandbox.setNetworkPolicy({ policy: { mode: 'allow-all' } })).error).toMatchObject(refusal);
  expect((await allow(provider, 'a', [host])).error).toMatchObject(refusal);
  expect(await output(sandbox, 'echo "$HTTP_PROXY"; grep -c : /proc/net/dev')).toBe('\n1\n');
  expect(gateways()).toEqual([]);
});

import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { setImmediate } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createAuthority, issueCertificate } from '../../gateway/authority.ts';
import { unwrap } from '../../support/errors/result.ts';
import { sharedView } from '../../workspace/view/view.ts';
import { gatewaysIn, procFile } from './fixtures/gateways.ts';
import { output, scene } from './fixtures/harness.ts';

const host = '127.0.0.2';
const network = { mode: 'custom', allowedCIDRs: [`${host}/32`] };
const transformations = [{ match: { host }, transform: { headers: { 'x-key': 'the-secret' } } }];
const eventually = (read) => expect.poll(read, { timeout: 20_000 });

/** Notes the key of each request by the first part of its path, and never ends the answer to `/hold`. */
async function site(authority?) {
  const keys = {};
  const answer = (request, response) => {
    keys[request.url.split('/')[1]] = request.headers['x-key'] ?? 'none';
    if (request.url !== '/hold') response.end();
  };
  const server = authority ? https.createServer(issueCertificate(authority, host), answer) : http.createServer(answer);
  onTestFinished(() => void server.close());
  await once(server.listen(0, host), 'listening');
  return { keys, url: `${authority ? 'https' : 'http'}://${host}:${server.address().port}` };
}

const status = (sandbox, url) =>
  output(sandbox, 'curl -s -o /dev/null -w "%{http_code}" "$URL"', { env: { URL: url } });

describe.skipIf(process.platform !== 'linux')('the network of a jail, which needs Linux', { timeout: 60_000 }, () => {
  test('curl, git, Python and a Node that was already running trust a brokered host unaided', async () => {
    const { at, create, scratch } = scene();
    const world = createAuthority();
    writeFileSync(at('world.pem'), `\ufeff${world.key}${world.certificate}`.replaceAll('\n', '\r\n'));
    vi.stubEnv('HTTPS_PROXY', 'http://user:proxy-password@127.0.0.1:1');
    const [sandbox, { url, keys }] = await Promise.all([create({ extraCertificates: [at('world.pem')] }), site(world)]);
    const env = { URL: url };
    const program = `fs.writeFileSync('up', '1'); const wait = () => fs.existsSync('go') ? fetch(process.env.URL + '/node') : setTimeout(wait, 20); wait()`;
    const early = await unwrap(sandbox.spawn({ argv: ['node', '-e', program], env }));
    await eventually(() => output(sandbox, 'cat up')).toBe('1');
    expect(gatewaysIn(scratch)).toEqual([]);

    await unwrap(sandbox.setNetworkPolicy({ policy: network }));
    expect(await status(sandbox, `${url}/untouched`)).toBe('200');
    await unwrap(sandbox.addRequestTransformations({ transformations }));
    await unwrap(sandbox.writeFile({ path: 'go', content: '' }));
    const command = `curl -sS "$URL/curl" && curl -sS -x socks5h://127.0.0.1:23128 "$URL/socks" && git ls-remote "$URL/git" &&
      python3 -c 'import os, urllib.request; urllib.request.urlopen(os.environ["URL"] + "/python")'`;
    expect(await unwrap(sandbox.exec({ command, env }))).toMatchObject({ exitCode: 0, stderr: '' });
    expect(await unwrap(early.wait())).toMatchObject({ exitCode: 0 });
    const secret = 'the-secret';
    expect(keys).toEqual({ untouched: 'none', curl: secret, socks: secret, git: secret, python: secret, node: secret });

    expect(await output(sandbox, 'ls /run/sandbay/network')).toBe(
      'ca-bundle.jks\nca-bundle.pem\nca-extra.pem\ngateway.sock\n',
    );
    const [pid] = gatewaysIn(scratch);
    const visible = [
      await output(sandbox, 'cat /run/sandbay/network/*.pem /proc/[0-9]*/environ'),
      readFileSync(at('store/a/sandbox.json'), 'utf8'),
      procFile(pid, 'environ'),
      procFile(pid, 'cmdline'),
    ];
    for (const text of visible)
      expect([text.length > 0, /PRIVATE KEY|the-secret|proxy-password/.test(text)]).toEqual([true, false]);
  });

  test('a dead gateway leaves no network until the next call, and the policy outlasts it and a stop', async () => {
    const { provider, scratch } = scene();
    const [sandbox, { url, keys }] = await Promise.all([unwrap(provider().create({ id: 'a', network })), site()]);
    await unwrap(sandbox.addRequestTransformations({ transformations }));
    const events = (await unwrap(sandbox.watchDenials())).getReader();
    process.kill(gatewaysIn(scratch)[0], 'SIGKILL');
    await expect(events.read()).rejects.toMatchObject({ code: 'ConnectionLost' });
    await eventually(() => status(sandbox, `${url}/dead`)).toBe('403');

    await Promise.all([unwrap(sandbox.listDenials()), unwrap(provider().resume({ id: 'a' }))]);
    expect([sandbox.missingSecrets, gatewaysIn(scratch).length]).toEqual([[host], 1]);
    await status(sandbox, `${url}/restarted`);
    await unwrap(sandbox.stop());
    expect(gatewaysIn(scratch)).toEqual([]);
    await status(await unwrap(provider().resume({ id: 'a' })), `${url}/resumed`);
    expect(keys).toEqual({ restarted: 'none', resumed: 'none' });
  });

  test('callers that race leave the store and the gateway in agreement, and an idle gateway leaves its denials', async () => {
    const { at, provider, create, scratch } = scene();
    const [first, { url }] = await Promise.all([create(), site()]);
    const second = await unwrap(provider().resume({ id: 'a' }));
    const stored = () => JSON.parse(readFileSync(at('store/a/sandbox.json'), 'utf8'));
    const closed = { mode: 'deny-all' };
    for (const port of [4001, 4002, 4003]) {
      const changes = [first.setNetworkPolicy({ policy: network }), second.setNetworkPolicy({ policy: closed })];
      await Promise.all([...changes, second.setPorts({ ports: [port] })].map(unwrap));
      expect([stored().ports, await status(first, url)]).toEqual([
        [port],
        stored().network.mode === 'custom' ? '200' : '403',
      ]);
    }
    const view = sharedView(first, []);
    await unwrap(view.setNetworkPolicy({ policy: closed }));
    await unwrap(view.close());
    await expect(unwrap(view.setNetworkPolicy({ policy: network }))).rejects.toMatchObject({ code: 'Closed' });
    expect(await status(first, url)).toBe('403');

    await Promise.all([first.close(), second.close()]);
    await eventually(() => gatewaysIn(scratch)).toEqual([]);
    const later = await unwrap(provider().resume({ id: 'a' }));
    expect(await unwrap(later.listDenials())).toContainEqual(expect.objectContaining({ host, rule: 'deny-all' }));
  });

  test('an earlier change, aborted or not, never undoes a later one', async () => {
    const [sandbox, { url }] = await Promise.all([scene().create(), site()]);
    const abort = new AbortController();
    const aborted = sandbox.setNetworkPolicy({ policy: network, signal: abort.signal });
    const earlier = sandbox.setNetworkPolicy({ policy: network });
    await setImmediate();
    abort.abort();
    await unwrap(sandbox.setNetworkPolicy({ policy: { mode: 'deny-all' } }));
    await unwrap(earlier);
    await expect(unwrap(aborted)).rejects.toMatchObject({ code: 'Aborted' });
    expect(await status(sandbox, url)).toBe('403');
  });

  test('denials from before any gateway ran are listed', async () => {
    const sandbox = await scene().create();
    await output(sandbox, 'curl -s https://a.invalid https://a.invalid http://user:password@b.invalid/path');
    expect(await unwrap(sandbox.listDenials())).toMatchObject([
      { host: 'a.invalid', port: 443, kind: 'host', count: 2 },
      { host: 'b.invalid', port: 80, kind: 'host', count: 1 },
    ]);
  });

  test('what a template left connected is cut off as soon as its caller is gone', async () => {
    const { provider } = scene();
    const { url, keys } = await site();
    let ended: string | undefined;
    const prepare = async ({ sandbox }) => {
      const command = 'curl -s "$URL/hold"; curl -s -o /dev/null -w "%{http_code}" "$URL/after" > ended';
      await unwrap(sandbox.spawn({ command, env: { URL: url }, detached: true }));
      await eventually(() => keys).toEqual({ hold: 'none' });
      await unwrap(sandbox.close());
      const read = () => {
        ended = readFileSync(`${sandbox.root}/ended`, 'utf8');
        return ended;
      };
      await eventually(read).not.toBe('');
    };
    await provider().create({ template: { prepare, network } });
    expect([ended, keys]).toEqual(['403', { hold: 'none' }]);
  });

  test('a large body makes the round trip intact to a client that reads late', async () => {
    const echo = http.createServer(async (request, response) => response.end(Buffer.concat(await request.toArray())));
    onTestFinished(() => void echo.close());
    await once(echo.listen(0, host), 'listening');
    const sandbox = await unwrap(scene().provider().create({ network }));
    const command = `head -c 24000000 /dev/urandom > sent; curl -sSp -T sent "$URL" | { sleep 0.2; cmp - sent; } && echo same`;
    expect(await output(sandbox, command, { env: { URL: `http://${host}:${echo.address().port}` } })).toBe('same\n');
  });

  test('an escalated command gets no proxy, and a certificate file that is none is named', async () => {
    const { at, create } = scene({ 'empty.pem': 'Nothing.' });
    await expect(create({ extraCertificates: [at('empty.pem')] })).rejects.toMatchObject({
      code: 'InvalidInput',
      message: expect.stringContaining('empty.pem'),
    });
    const sandbox = await create({ approvals: { resolver: () => 'accept' } });
    const command = 'env | grep -ciE "proxy|/run/sandbay"';
    expect([await output(sandbox, command), await output(sandbox, command, { escalate: true })]).toEqual([
      '22\n',
      '0\n',
    ]);
  });
});

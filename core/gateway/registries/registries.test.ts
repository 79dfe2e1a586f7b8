import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import { okAsync } from 'neverthrow';
import { describe, expect, onTestFinished, test } from 'vitest';
import { local } from '../../index.ts';
import { resumeWithAccess } from '../../runs/access.ts';
import { output } from '../../supervisor/confine/fixtures/harness.ts';
import { attempt, unwrap } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { user } from './fixtures/user.ts';
import { userRegistries } from './index.ts';

/** Answers every request as npm's registry would for a package, and notes what came. */
async function registry(host) {
  const seen = [];
  const server = http.createServer(({ method, url, headers }, response) => {
    seen.push(`${method} ${url} ${headers.authorization}`);
    const versions = { '1.2.3': { name: '@team/a', version: '1.2.3' } };
    response.end(JSON.stringify({ name: '@team/a', 'dist-tags': { latest: '1.2.3' }, versions }));
  });
  onTestFinished(() => void server.close());
  await once(server.listen(0, host), 'listening');
  return { seen, port: server.address().port };
}

const placeholder = 'Bearer sandbay-placeholder-npm';
const curl = (sandbox, ...args) =>
  unwrap(
    sandbox.exec({ argv: ['curl', '-so/dev/null', '-w%{http_code}', `-HAuthorization: ${placeholder}`, ...args] }),
  );

describe.skipIf(process.platform !== 'linux')('in a jail, which needs Linux', () => {
  test('a scope’s registry on loopback holds inside, and its token stays outside', async () => {
    const { seen, port } = await registry('127.0.0.1');
    const npmrc = `@team:registry=http://localhost:${port}/npm/\n//localhost:${port}/npm/:_authToken=\${TEAM_TOKEN}\n`;
    const { create } = user({ '.npmrc': npmrc }, { TEAM_TOKEN: 'the-secret' });
    const [registries, sandbox] = await Promise.all([unwrap(userRegistries()), create()]);
    await unwrap(sandbox.setNetworkPolicy({ policy: registries.network }));
    await unwrap(registries.install(sandbox));

    const view = () => sandbox.exec({ command: 'npm view --no-update-notifier @team/a version' });
    expect((await unwrap(registries.whileLent(sandbox, view))).stdout).toBe('1.2.3\n');
    expect(seen).toEqual(['GET /npm/@team%2fa Bearer the-secret']);
    expect(await output(sandbox, 'env; grep -r "" "$HOME" /proc/[0-9]*/cmdline -a')).not.toContain('the-secret');
    expect((await curl(sandbox, `http://localhost:${port}/npm/a`)).stdout).toBe('000');
  });

  test('a template reaches the registries by default, and nothing else that is private, and keeps none of it', async () => {
    const [{ seen, port }, neighbour] = await Promise.all([registry('127.0.0.1'), registry('127.0.0.2')]);
    const npmrc = `registry=http://localhost:${port}/\n//localhost:${port}/:_authToken=the-secret\n`;
    const { provider } = user({ '.npmrc': npmrc });
    const prepare = async ({ sandbox }) => {
      await unwrap(sandbox.exec({ command: 'npm view --no-update-notifier @team/a version > version' }));
      expect((await curl(sandbox, `http://127.0.0.2:${neighbour.port}/`)).stdout).toBe('403');
    };
    const sandbox = await unwrap(provider().create({ template: { prepare } }));
    expect([seen, neighbour.seen]).toEqual([['GET /@team%2fa Bearer the-secret'], []]);
    expect(await output(sandbox, 'cat version ~/.npmrc')).toBe('1.2.3\n');
    await sandbox.stop();
    expect((await unwrap(provider().resume({ id: sandbox.id }))).missingSecrets).toEqual([]);
  });

  test('a token is lent for reading its own path, and no other port of the address is open', async () => {
    const [{ seen, port }, neighbour] = await Promise.all([registry('127.0.0.2'), registry('127.0.0.2')]);
    const base = `127.0.0.2:${port}`;
    const { create } = user({ '.npmrc': `registry=http://${base}/npm/\n//${base}/npm/:_authToken=the-secret` });
    const [registries, sandbox] = await Promise.all([unwrap(userRegistries()), create()]);
    await unwrap(sandbox.setNetworkPolicy({ policy: registries.network }));
    expect((await curl(sandbox, `http://127.0.0.2:${neighbour.port}/npm/a`)).stdout).toBe('403');

    const failure = new SandboxError('Failed', 'No.');
    const failing = () => attempt(() => curl(sandbox, `http://${base}/npm/during`).then(() => Promise.reject(failure)));
    expect((await registries.whileLent(sandbox, failing)).error).toBe(failure);
    await unwrap(registries.lendTo(sandbox, ['other.example', `127.0.0.2:${neighbour.port}`, '*:1', '@npm']));
    await curl(sandbox, `http://${base}/npm/after`);

    await unwrap(sandbox.setNetworkPolicy({ policy: { mode: 'custom', allowedCIDRs: ['127.0.0.2/32'] } }));
    await unwrap(registries.lendTo(sandbox, ['127.0.0.2']));
    await curl(sandbox, `http://${base}/npm/lent`, `http://${base}/npm-other`, `127.0.0.2:${neighbour.port}/npm/a`);
    await curl(sandbox, '-XPUT', `http://${base}/npm/publish`);
    expect([...seen, ...neighbour.seen]).toEqual([
      'GET /npm/during Bearer the-secret',
      `GET /npm/after ${placeholder}`,
      'GET /npm/lent Bearer the-secret',
      `GET /npm-other ${placeholder}`,
      `PUT /npm/publish ${placeholder}`,
      `GET /npm/a ${placeholder}`,
    ]);
  });

  test('the command’s allow-all admits a registry, and so lends its token', async () => {
    const { seen, port } = await registry('127.0.0.2');
    const base = `127.0.0.2:${port}`;
    const { create } = user({ '.npmrc': `registry=http://${base}/\n//${base}/:_authToken=the-secret` });
    const sandbox = await create();
    const access = {
      mode: 'allow-all',
      allowedHosts: [],
      allowedCIDRs: ['127.0.0.2/32'],
      deniedCIDRs: [],
      secrets: [],
    };
    await unwrap(resumeWithAccess({ resume: () => okAsync(sandbox) }, { id: sandbox.id }, access));
    await curl(sandbox, `http://${base}/a`);
    expect(seen).toEqual(['GET /a Bearer the-secret']);
  });
});

test('without a gateway the settings hold, a failure names the withheld token, and no person’s file is touched', async () => {
  const npmrc = '@team:registry=https://npm.example/\n//npm.example/:_authToken=the-secret\n';
  const { at } = user({ '.npmrc': npmrc, '.yarnrc': 'registry "https://npm.example/"' });
  const provider = local({ directory: at('local') });
  const registries = await unwrap(userRegistries());
  await using sandbox = await unwrap(provider.create());
  await output(sandbox, 'echo mine >~/.yarnrc');
  await unwrap(registries.install(sandbox));
  expect(await output(sandbox, 'grep -hv ^# ~/.npmrc ~/.yarnrc')).toBe('@team:registry=https://npm.example/\nmine\n');

  const failed = await registries.whileLent(sandbox, () =>
    attempt(() => Promise.reject(new SandboxError('Failed', '401'))),
  );
  expect(failed.error.message).toMatch(/^401\nYour tokens for npm.example stayed outside, since the provider "local"/);

  writeFileSync(at('home/.npmrc'), 'registry=https://next.example/');
  const next = await unwrap(userRegistries());
  await unwrap(next.install(sandbox));
  expect(await output(sandbox, 'grep -v ^# ~/.npmrc')).toBe('registry=https://next.example/\n');

  await using inRealHome = await unwrap(provider.create({ env: { HOME: at('home') } }));
  await output(inRealHome, 'rm ~/.yarnrc');
  await unwrap(registries.install(inRealHome));
  expect(readFileSync(at('home/.npmrc'), 'utf8')).toBe('registry=https://next.example/');
  expect(await output(inRealHome, 'ls -A ~')).toBe('.keep\n.npmrc\n');
});

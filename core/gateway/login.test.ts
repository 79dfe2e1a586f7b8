import { expect, test } from 'vitest';
import { placeholderFor, swaps } from '../runs/secrets.ts';
import { gitServer } from '../workspace/fixtures/git-server.ts';
import { issueCertificate } from './authority.ts';
import { authorityFile, directory, startGateway, world } from './fixtures/network.ts';
import { compileTransformations } from './transformations.ts';

const [user, key] = [placeholderFor('USER'), placeholderFor('KEY')];
const rules = swaps([
  { name: 'USER', host: 'git.test', value: 'me' },
  { name: 'KEY', host: 'git.test', value: 'a:$&b' },
]);

function sentFor(logins, { given = rules, host = 'git.test', confidential = true, url = '/' } = {}) {
  const headers = [logins].flat().map((login) => ['authorization', `basic ${btoa(login)}`]);
  const set = compileTransformations(given).headersFor(
    { host, port: 443 },
    { method: 'GET', url, headers },
    confidential,
  );
  return set.length === 0 ? undefined : atob(set.at(-1)[1].slice('Basic '.length));
}

test.each([
  [`git:${key}`, 'git:a:$&b'],
  [`${user}:`, 'me:'],
  [`:${user}`, ':me'],
  [user, 'me'],
  [`${user}:${key}`, 'me:a:$&b'],
  [`${user}:x:\xe9`, 'me:x:\xe9'],
  [`git:${key}2`, undefined],
  [`git:x:${key}`, undefined],
  [[`git:${key}`, 'git:other'], undefined],
])('the login %j reaches its host as %j', (login, expected) => expect(sentFor(login)).toBe(expected));

test('a login is swapped only where its rule applies, and only by a rule that asks for it', () => {
  const rule = (from, to, match = {}) => ({
    match: { host: 'git.test', headers: [{ key: { exact: 'Authorization' }, value: { exact: from } }], ...match },
    transform: { headers: { AUTHORIZATION: to } },
  });
  const given = [rule('Basic stand-in', 'Basic real', { path: { startsWith: '/v1/' } })];
  expect(sentFor('a:stand-in', { given, url: '/v1/a' })).toBe('a:real');
  expect([
    sentFor('a:stand-in', { given }),
    sentFor(`a:${key}`, { host: 'other.test' }),
    sentFor(`a:${key}`, { confidential: false }),
    sentFor('a:stand-in', { given: [rule('Bearer stand-in', 'Bearer real')] }),
    sentFor(`${btoa('a:b')}:`, { given: [rule(`Basic ${btoa('a:b')}`, `Basic ${btoa('a:real')}`)] }),
  ]).toEqual(Array(5).fill(undefined));
});

test('git clones with a placeholder as its password', async () => {
  const { run } = await startGateway({ rules });
  const git = (...args) => run('git', ['-C', directory, ...args], { GIT_SSL_CAINFO: authorityFile });
  await git('init', 'private');
  await using server = await gitServer({ root: directory, token: 'me', tls: issueCertificate(world, 'git.test') });
  const clone = (password) => git('clone', `https://git:${password}@git.test:${server.port}/private/.git`, 'copy');
  expect((await clone('wrong')).stderr).toContain('Authentication failed');
  expect(await clone(user)).toMatchObject({ exitCode: 0 });
});

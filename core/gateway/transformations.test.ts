import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { compileTransformations } from './transformations.ts';

const rule = (match, headers = { key: 'hunter2' }) => ({ match: { host: 'a.test', ...match }, transform: { headers } });
const get = { method: 'GET', url: '/', headers: [] };
const matches = (match, request) =>
  compileTransformations([rule(match)]).headersFor({ host: 'a.test', port: 443 }, { ...get, ...request }, true).length >
  0;

test.each([
  [{ exact: '/v1' }, ['/v1', '/v1?a=/..', '/%761'], ['/v1/', '/V1', '/v10']],
  [{ startsWith: '/v1/' }, ['/v1/a', '/v1/a..b/.c', '/v1/a%2Fb', '/v1/100%25'], ['/v1', '/v1%2Fa', '//v1/a']],
  [{ regex: '^/r/[^/]+/x$' }, ['/r/a/x'], ['/r/a/b/x', '/r/a%2fb/x', '/r/a\\b/x', '/r/a#/x']],
  [{ regex: '^/(?!admin)' }, ['/a'], ['/admin', '/%61dmin', '//admin']],
  [{ exact: '/p/a%2Fb' }, ['/p/a%2fb'], ['/p/a/b']],
])('the path matcher %j', (path, yes, no) => {
  expect([...yes, ...no].filter((url) => matches({ path }, { url }))).toEqual(yes);
});

test.each(['..', '.', '%2e%2E', '.%2e', '%252e%252e', '%25252e%25252e', '..;a', '..%2f', 'a\\..', '..%20', '..%00'])(
  'a path with the segment %s passes no path matcher',
  (segment) => expect(matches({ path: { startsWith: '/v1/' } }, { url: `/v1/${segment}/admin` })).toBe(false),
);

test('any listed method matches, and TRACE never does', () => {
  expect(['GET', 'POST', 'PUT'].filter((method) => matches({ method: ['get', 'PUT'] }, { method }))).toEqual([
    'GET',
    'PUT',
  ]);
  expect(matches({ method: ['GET'] }, { headers: [['X-HTTP-Method-Override', 'DELETE']] })).toBe(false);
  expect(matches({}, { method: 'TRACE' })).toBe(false);
  expect(matches({}, { headers: [['X-HTTP-Method', 'trace']] })).toBe(false);
});

test('each query matcher needs one decoded parameter that passes it whole', () => {
  const queryString = [{ key: { exact: 'a' }, value: { startsWith: 'x y' } }, { key: { regex: '^b' } }];
  const urls = ['/?a=1&a=x%20yz&bb', '/?a=x+y', '/?A=x+y&b', '/?a=1&b=x+y'];
  expect(urls.filter((url) => matches({ queryString }, { url }))).toEqual([urls[0]]);
});

test('header names match in any case, and values in their own', () => {
  for (const key of [{ exact: 'X-Key' }, { startsWith: 'X-' }, { regex: '^X-K' }, undefined]) {
    const headers = [{ key, value: { exact: 'stand-in' } }];
    expect(matches({ headers }, { headers: [['x-kEY', 'stand-in']] })).toBe(true);
    expect(matches({ headers }, { headers: [['x-key', 'Stand-in']] })).toBe(false);
  }
});

test('a rule speaks only for its own hosts', () => {
  const rules = compileTransformations([rule({ host: 'A.test.' }), rule({ host: '*.b.test' })]);
  const hosts = ['a.test', 'x.b.test', 'x.a.test', 'b.test'];
  expect(hosts.filter((host) => rules.covers({ host, port: 443 }))).toEqual(['a.test', 'x.b.test']);
  expect(hosts.filter((host) => rules.headersFor({ host, port: 443 }, get, true).length > 0)).toEqual([
    'a.test',
    'x.b.test',
  ]);
});

test('a rule with the same match, however written, takes the place of the old one', () => {
  const first = compileTransformations([rule({ method: ['GET', 'PUT'] }, { old: '1' }), rule({}, { other: '2' })]);
  const next = first.with(compileTransformations([rule({ method: ['put', 'get'], host: 'A.TEST' }, { new: '3' })]));
  expect(next.headersFor({ host: 'a.test', port: 443 }, get, true).flat()).toEqual(['new', '3', 'other', '2']);
});

test('an expression that backtracks without end is stopped', () => {
  expect(() => matches({ path: { regex: '^/(a+)+$' } }, { url: `/${'a'.repeat(80)}!` })).toThrow('took too long');
});

test.each([
  [rule({ host: 'https://a.test' }), 'does not name a host'],
  [rule({ host: '*' }), 'does not name a host'],
  [rule({ path: { regex: '(' } }), 'regex'],
  [rule({ method: [] }), 'no method'],
  [rule({ method: ['GET, PUT'] }), 'not an HTTP method'],
  [rule({}, { 'key: hunter2': '' }), 'bad header name, starting "key:"'],
  ...['\r\nA: b', '\n', '\0', '\u010a'].map((tail) => [rule({}, { key: `hunter2${tail}` }), 'the value of key']),
  ...['Host', 'content-length', 'Transfer-Encoding'].map((name) => [rule({}, { [name]: 'hunter2' }), name]),
])('bad rule %# is refused with its cause, and without its value', (bad, cause) => {
  const compile = () => compileTransformations([bad]);
  expect(compile).toThrow(expect.objectContaining({ code: 'InvalidInput', message: expect.stringContaining(cause) }));
  expect(compile).not.toThrow('hunter2');
});

test('printing the rules shows no secret', () => {
  expect(inspect(compileTransformations([rule({})]), { depth: null, showHidden: true })).not.toContain('hunter2');
});

test('a host holds no secret once its rule is removed, however the match is spelt', () => {
  const rules = compileTransformations([
    { match: { host: 'API.test', method: ['get'] }, transform: { headers: { a: 'b' } } },
  ]);
  const removal = compileTransformations([
    { match: { method: ['GET'], host: 'api.test.' }, transform: { headers: {} } },
  ]);
  expect([rules.secretHosts, rules.with(removal).secretHosts]).toEqual([['api.test'], []]);
});

import { expect, test } from 'vitest';
import { hostGroups } from '../../spec/host-groups.ts';
import { ownAddresses, parseRange } from './addresses.ts';
import { normalizeHost, parseTarget } from './hosts.ts';
import { compilePolicy } from './policy.ts';
import { widened } from './widen.ts';

// Nothing here connects: these are the decisions alone.
const decide = (policy, host, address = host) =>
  compilePolicy(policy).decide(normalizeHost(host), normalizeHost(address));
const everywhere = { mode: 'allow-all' };
const custom = (lists) => ({ mode: 'custom', ...lists });
const outside = '93.184.216.34';

test.each([
  ['Example.COM.', 'example.com'],
  ['bücher.example', 'xn--bcher-kva.example'],
  ['0x7f.1', '127.0.0.1'],
  ['017700000001', '127.0.0.1'],
  ['１２７。０。０。１', '127.0.0.1'],
  ['0', '127.0.0.1'],
  ['::', '::1'],
  ['[::FFFF:10.0.0.1]', '10.0.0.1'],
  ['2606:4700:0:0::1', '2606:4700::1'],
])('%s is the host %s', (written, host) => expect(normalizeHost(written)).toBe(host));

test.each([
  '',
  '.',
  'a..b',
  'a b',
  'a\tb',
  'a@b',
  'a/b',
  'a:80',
  'a%2eb',
  'fe80::1%eth0',
  '1.2.3.256',
  '1.2.3.4..',
  'üxn--',
])('%j is no host', (written) => expect(normalizeHost(written)).toBeUndefined());

test('allow-all admits public addresses only', () => {
  const reserved = `127.0.0.2 0.0.0.0 0.1.2.3 10.0.0.1 172.31.0.1 192.168.0.1 169.254.169.254 100.64.0.1 198.18.0.1
    224.0.0.1 255.255.255.255 ::1 :: fe80::1 fd00::1 fec0::1 ff02::1 ::ffff:a00:1 ::a00:1 ::ffff:0:a00:1
    64:ff9b::a9fe:a9fe 64:ff9b:1::808:808 2002:7f00:1:: 2001::1`;
  for (const address of reserved.split(/\s+/)) {
    expect(decide(everywhere, 'a.example', address), address).toEqual({ rule: 'private address', kind: 'address' });
  }
  for (const address of [outside, '172.32.0.1', '2606:4700::1', '::ffff:808:808', '64:ff9b::808:808']) {
    expect(decide(everywhere, address), address).toBeUndefined();
  }
});

test('deny-all says what would admit a destination', () => {
  const policy = compilePolicy({ mode: 'deny-all' });
  expect(policy.beforeLookup('a.example')).toEqual({ rule: 'deny-all', kind: 'host' });
  expect(policy.beforeLookup('localhost')).toEqual({ rule: 'deny-all', kind: 'address' });
  expect(policy.decide('10.0.0.1', '10.0.0.1')).toEqual({ rule: 'deny-all', kind: 'address' });
});

test('a wildcard admits names at any depth below it, and nothing else', () => {
  const policy = custom({ allowedHosts: ['*.Example.com.', 'bücher.example'] });
  const admitted = ['a.example.com', 'a.b.example.com', 'xn--bcher-kva.example'];
  const others = ['example.com', 'badexample.com', 'a.example.com.evil.test', 'a.bücher.example', outside];
  expect([...admitted, ...others].filter((host) => !decide(policy, host, outside))).toEqual(admitted);
});

test('a private address needs a range of its own, whatever names it', () => {
  for (const lists of [{ allowedHosts: ['a.example', '10.0.0.1', '*'] }, { allowedCIDRs: ['0.0.0.0/0'] }]) {
    expect(decide(custom(lists), 'a.example', outside)).toBeUndefined();
    expect(decide(custom(lists), 'a.example', '10.0.0.1')?.kind).toBe('address');
    expect(decide(custom(lists), '10.0.0.1')?.kind).toBe('address');
  }
  for (const range of ['10.0.0.0/8', '10.0.0.1', '::ffff:10.0.0.0/104']) {
    expect(decide({ ...everywhere, allowedCIDRs: [range] }, '10.0.0.1')).toBeUndefined();
    expect(decide({ ...everywhere, allowedCIDRs: [range] }, '192.168.0.1')?.kind).toBe('address');
  }
});

test('denial wins, however the address is wrapped', () => {
  const policy = custom({ allowedHosts: ['a.example'], allowedCIDRs: ['1.2.3.4/32'], deniedCIDRs: ['1.2.3.0/24'] });
  for (const address of ['1.2.3.4', '::ffff:1.2.3.4', '64:ff9b::102:304', '2002:102:304::1']) {
    expect(decide(policy, 'a.example', address)).toEqual({ rule: 'deniedCIDRs 1.2.3.0/24', kind: 'denied' });
  }
});

test('a public address of this machine needs a range of its own, as loopback does', () => {
  const kindOf = (policy, address) =>
    compilePolicy(policy, () => [parseRange(outside)]).decide('a.example', address)?.kind;
  for (const policy of [everywhere, custom({ allowedHosts: ['a.example'], allowedCIDRs: ['0.0.0.0/0'] })]) {
    const kinds = [outside, '64:ff9b::5db8:d822', '93.184.216.35'].map((address) => kindOf(policy, address));
    expect(kinds).toEqual(['address', 'address', undefined]);
  }
  expect(kindOf({ ...everywhere, allowedCIDRs: [outside] }, outside)).toBeUndefined();
  expect(ownAddresses()).toContainEqual(parseRange('127.0.0.1'));
});

test('a name is looked up only if it is allowed, or the whole internet is', () => {
  const names = ['a.example', 'data.b.example', 'data.localhost', 'localhost'];
  const lookedUp = (lists) => names.filter((name) => !compilePolicy(custom(lists)).beforeLookup(name));
  expect(lookedUp({ allowedHosts: ['a.example'] })).toEqual(['a.example']);
  expect(lookedUp({ allowedHosts: ['a.example'], allowedCIDRs: ['10.0.0.0/8'] })).toEqual(['a.example', 'localhost']);
  expect(lookedUp({ allowedCIDRs: ['0.0.0.0/0'] })).toEqual(names);
  expect(decide(custom({ allowedCIDRs: ['10.0.0.0/8'] }), 'a.example', '10.0.0.1')?.kind).toBe('host');
});

test.each([
  [custom({ allowedHosts: ['a.example'] }), 'a.example', undefined],
  [custom({ allowedHosts: ['intranet'] }), 'intranet', undefined],
  [everywhere, 'a.example', undefined],
  [everywhere, 'intranet', 'host'],
  [everywhere, 'a.localhost', 'address'],
  [custom({ allowedCIDRs: ['0.0.0.0/0'] }), 'a.example', 'host'],
  [{ ...everywhere, deniedCIDRs: ['1.2.3.0/24'] }, 'a.example', 'denied'],
])('with no address to check, %j decides on %s by name', (policy, host, kind) => {
  expect(compilePolicy(policy).decide(host, undefined)?.kind).toBe(kind);
});

test.each([
  [custom({ allowedHosts: ['https://a.example'] }), '"https://a.example"'],
  [custom({ allowedHosts: ['a.example:443/v1'] }), 'no scheme or path'],
  ...['a:', 'a:0', '*:65536', 'a:https', 'a:80,443', 'a:1-9', '[::1]:+1'].map((rule) => [
    custom({ allowedHosts: [rule] }),
    'from 1 to 65535',
  ]),
  [custom({ allowedHosts: ['@nmp'] }), 'The groups are @npm, @pypi, @crates, @go, @maven, @github'],
  [custom({ allowedHosts: ['@npm:443'] }), 'take no port'],
  [custom({ allowedHosts: ['a.*.example'] }), '"a.*.example"'],
  [custom({ allowedHosts: ['10.0.0.0/8'] }), 'belongs in allowedCIDRs'],
  [custom({ allowedCIDRs: ['10.0.0.0/33'] }), '"10.0.0.0/33"'],
  [custom({ allowedCIDRs: ['010.0.0.0/8'] }), '"010.0.0.0/8"'],
  [{ ...everywhere, deniedCIDRs: ['a.example'] }, 'deniedCIDRs holds "a.example"'],
  [custom({ deniedCIDRs: ['10.0.0.0/8'] }), 'needs allowedHosts or allowedCIDRs'],
  [{ ...everywhere, allowedHosts: ['a.example'] }, 'allowedHosts has no effect'],
  [{ mode: 'deny-all', allowedCIDRs: ['10.0.0.0/8'] }, 'allowedCIDRs has no effect'],
])('%j is refused with its cause', (policy, cause) => {
  expect(() => compilePolicy(policy)).toThrow(
    expect.objectContaining({ code: 'InvalidInput', message: expect.stringContaining(cause) }),
  );
});

test('an allowed server is allowed at any address, but under no other name or port', () => {
  const allowedServers = ['NPM.example:443', '[::1]:4873'];
  const policy = compilePolicy(custom({ allowedServers, deniedCIDRs: ['10.9.0.0/16'] }));
  const asked = [
    ['npm.example', '10.0.0.1', 443],
    ['::1', '::1', 4873],
    ['npm.example', '10.0.0.1', 22],
    ['other.example', '10.0.0.1', 443],
    ['10.0.0.1', '10.0.0.1', 443],
    ['npm.example', '10.9.0.1', 443],
  ];
  const kinds = asked.map((each) => policy.decide(...each)?.kind);
  expect(kinds).toEqual([undefined, undefined, 'address', 'address', 'address', 'denied']);
  expect([443, 22].map((port) => policy.beforeLookup('npm.example', port)?.kind)).toEqual([undefined, 'host']);
  expect(() => compilePolicy(custom({ allowedServers: ['npm.example'] }))).toThrow('not a host with a port');
});

test('a rule with a port admits that port alone, and its name is looked up only for that', () => {
  const allowedHosts = ['A.example:22', '*.b.example:443', `${outside}:25`, '[2606:4700::1]:80', '*:8443', 'c.example'];
  const policy = compilePolicy(custom({ allowedHosts }));
  const portsOf = (host, address = outside) =>
    [22, 25, 80, 443, 8443, undefined].filter((port) => !policy.decide(host, address, port));
  expect(portsOf('a.example')).toEqual([22, 8443]);
  expect(portsOf('x.b.example')).toEqual([443, 8443]);
  expect(portsOf(outside)).toEqual([25, 8443]);
  expect(portsOf('2606:4700::1', '2606:4700::1')).toEqual([80, 8443]);
  expect(portsOf('c.example')).toHaveLength(6);
  expect(portsOf('a.example', '10.0.0.1')).toEqual([]);
  expect([policy.decide('a.example', undefined, 22), policy.decide('intranet', undefined, 8443)?.rule]).toEqual([
    undefined,
    'private name',
  ]);

  const { beforeLookup } = compilePolicy(custom({ allowedHosts: ['a.example:22'], allowedServers: ['s.example:22'] }));
  for (const name of ['a.example', 's.example']) {
    const rules = [22, undefined, 80].map((port) => beforeLookup(name, port)?.rule);
    expect(rules).toEqual([undefined, undefined, 'port not allowed']);
  }
  expect(beforeLookup('b.example')?.rule).toBe('not in allowedHosts');
});

test('an allowed name may lead to a server that is allowed by its address', () => {
  const { decide } = compilePolicy(custom({ allowedHosts: ['db.example'], allowedServers: ['10.0.0.5:5432'] }));
  expect(decide('db.example', '10.0.0.5', 5432)).toBeUndefined();
  expect(decide('db.example', '10.0.0.5', 22)?.kind).toBe('address');
  expect(decide('db.example', '10.0.0.6', 5432)?.kind).toBe('address');
  expect(decide('other.example', '10.0.0.5', 5432)?.kind).toBe('host');
});

test('a group admits each of its hosts on one port, at public addresses', () => {
  for (const [name, { hosts }] of Object.entries(hostGroups)) {
    const { decide } = compilePolicy(custom({ allowedHosts: [name.toUpperCase()] }));
    for (const { host, port } of hosts.map((text) => parseTarget(text))) {
      const kinds = [decide(host, outside, port), decide(host, outside, 80), decide(host, '10.0.0.1', port)];
      expect(kinds.map((objection) => objection?.kind)).toEqual([undefined, 'host', 'address']);
    }
    expect(decide('a.example', outside, 443)?.kind).toBe('host');
  }
});

test('a person’s rule opens a private server only if no stranger can say where it leads', () => {
  const allowedServers = ['10.0.0.5:5432', '[fd00::1]:80', 'db.internal:5432', 'db:5432', 'nas.home.arpa.:80'];
  const allowedHosts = ['db.example.com:5432', 'internal.example:1', 'evil。com:80', '2130706433:22', '*.internal:80'];
  allowedHosts.push('*:443', 'db.internal', '10.0.0.5', 'fd00::1:80', '@npm');
  const admitted = [...allowedServers, ...allowedHosts];
  expect(widened(undefined, admitted)).toEqual(custom({ allowedHosts, allowedServers, allowedCIDRs: [] }));
  expect(widened(everywhere, admitted)).toEqual({ ...everywhere, allowedServers, allowedCIDRs: [] });
});

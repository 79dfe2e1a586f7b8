import { isIP } from 'node:net';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { contains, isPublic, normalizeAddress, parseRange } from './addresses.ts';
import { parseRules } from './host-rules.ts';
import { formatTarget, normalizeHost, normalizePattern, parseTarget } from './hosts.ts';
import { compilePolicy } from './policy.ts';
import { meansServer } from './widen.ts';

const pieces =
  `. . : :: [ ] * *. / @ % # ? \\ - _ 0 1 00 0x 7f 10 127 255 256 443 65535 65536 ffff 64:ff9b 2002 a B xn--
  com internal localhost npm ü ß İ 。 ． １ ＊ ： ／ \u00ad \u200d \0 \ud800`.split(/\s+/);
const scraps = fc.string({ unit: fc.constantFrom(...pieces, ' ', '\n'), maxLength: 8 });
const address = fc.oneof(fc.ipV4(), fc.ipV4Extended(), fc.ipV6());
const host = fc.oneof(
  scraps,
  address,
  address.map((text) => `[${text}]`),
  fc.constantFrom('a.example', 'DB.internal.', 'db', '*.example', '*', '@npm'),
  fc.string({ unit: 'binary', maxLength: 40 }),
);
const tail = fc.oneof(
  fc.constant(''),
  scraps,
  fc.nat(70_000).map((port) => `:${port}`),
  fc.nat(140).map((bits) => `/${bits}`),
);
const text = fc.tuple(host, tail).map((parts) => parts.join(''));

/** `check` says whether the text was accepted, so that a run which tried only refusals fails. */
async function fuzz(check) {
  let accepted = 0;
  const property = fc.property(text, (one) => {
    if (check(one)) accepted += 1;
  });
  await fc.assert(property, {
    seed: 19,
    numRuns: 600,
    plugins: [fc.interruptAfterTimeLimit(20_000, { failOnInterrupt: true })],
  });
  expect(accepted).toBeGreaterThan(10);
}

test('a host has one spelling, in plain characters', () =>
  fuzz((written) => {
    const [name, pattern] = [normalizeHost(written), normalizePattern(written)];
    if (pattern !== undefined) expect(normalizePattern(pattern)).toBe(pattern);
    if (name === undefined) return false;
    expect(name).toMatch(/^[a-z\d_.:-]{1,253}$/);
    expect(normalizeHost(name)).toBe(name);
    if (isIP(name)) expect(normalizeAddress(name)).toBe(name);
    return true;
  }));

test('a target reads back as it is written, and a rule reads it in the same way', () =>
  fuzz((written) => {
    const target = parseTarget(written);
    if (target === undefined) return false;
    expect(target.port >= 1 && target.port <= 65_535).toBe(true);
    expect(parseTarget(formatTarget(target))).toEqual(target);
    expect(parseRules(written)).toEqual([{ pattern: target.host, port: target.port }]);
    return true;
  }));

test('a range holds its own first address', () =>
  fuzz((written) => {
    const range = parseRange(written);
    if (range !== undefined) expect(contains(range, range.base.toString())).toBe(true);
    return range !== undefined;
  }));

test.each(['allowedHosts', 'allowedServers', 'allowedCIDRs'])('%s is read, or refused as InvalidInput', (list) =>
  fuzz((written) => {
    try {
      return compilePolicy({ mode: 'custom', [list]: [written] });
    } catch (error) {
      expect(error).toMatchObject({ code: 'InvalidInput', details: { field: list } });
      return false;
    }
  }),
);

test('a rule admits its own host and port, no other port, and no private address', () =>
  fuzz((written) => {
    const [rule, more] = parseRules(written);
    if (rule === undefined || more) return false;
    const { decide } = compilePolicy({ mode: 'custom', allowedHosts: [written] }, () => []);
    const [name, port] = [rule.pattern.replace('*', 'below'), rule.port ?? 80];
    const at = isIP(name) ? name : '93.184.216.34';
    expect(decide(name, at, port) === undefined).toBe(isPublic(at));
    expect(decide(name, at, (port % 65_535) + 1) === undefined).toBe(isPublic(at) && rule.port === undefined);
    expect(decide(name, '10.0.0.1', port)).toBeDefined();
    return true;
  }));

test('a rule that stands for a server is one, and is never a public name in disguise', () =>
  fuzz((written) => {
    if (parseRules(written).length === 0 || !meansServer(written)) return false;
    const target = parseTarget(written);
    expect(isIP(target.host) !== 0 || /^[^.]+$|\.(internal|localhost)$/.test(target.host)).toBe(true);
    return true;
  }));

test('a long run of any one piece is refused', () => {
  for (const piece of ['a', 'a.', ':', '[', ']:', '1', '/']) {
    const long = `${piece.repeat(2 ** 18 / piece.length)}!`;
    const read = [normalizePattern(long), parseTarget(long), parseRange(long), ...parseRules(long), meansServer(long)];
    expect(read.filter(Boolean)).toEqual([]);
  }
});

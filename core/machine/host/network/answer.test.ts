import { decode, encode } from 'dns-packet';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { limits } from '../../../../spec/limits.ts';
import { normalizeAddress } from '../../../gateway/addresses.ts';
import { answer } from './answer.ts';
import { Names } from './names.ts';

const query = (name, type) => encode({ id: 7, type: 'query', questions: [{ name, type }] });

test('a name has the same addresses in any case, and they lead back to it', () => {
  const names = new Names();
  const ask = (name, type) => decode(answer(query(name, type), names));
  const [ipv4, again, ipv6, other] = [ask('Db.Test', 'A'), ask('db.test', 'A'), ask('db.test', 'AAAA'), ask('b', 'A')];
  expect(ipv4).toMatchObject({ id: 7, rcode: 'NOERROR', answers: [{ name: 'Db.Test', data: again.answers[0].data }] });
  expect([ipv4, ipv6, other].map(({ answers }) => names.nameOf(answers[0].data))).toEqual(['db.test', 'db.test', 'b']);
  expect(ask('app.localhost', 'A').answers[0].data).toBe('127.0.0.1');
  expect(ask('db.test', 'TXT')).toMatchObject({ rcode: 'NOERROR', answers: [] });
  expect(ask('1.0.18.198.in-addr.arpa', 'PTR').rcode).toBe('NXDOMAIN');
});

test('a name in use keeps its addresses while all others come round', () => {
  const names = new Names();
  const kept = names.addressesOf('kept.test');
  for (let at = 0; at < 9 * limits.jailNames; at++) {
    const { ipv4, ipv6 } = names.addressesOf(`${at}.test`);
    if (at % 1024 !== 0) continue;
    // A socket tells its peer's address in this spelling.
    expect([ipv4, ipv6].map(normalizeAddress)).toEqual([ipv4, ipv6]);
    expect([names.nameOf(kept.ipv4), names.nameOf(ipv4)]).toEqual(['kept.test', `${at}.test`]);
  }
});

test('any datagram gets no answer, or a small one for a plain name', async () => {
  const valid = query('some.name.test', 'A');
  const edits = fc.array(fc.tuple(fc.nat(valid.length - 1), fc.oneof(fc.nat(255), fc.constantFrom(0, 12, 0xc0))), {
    maxLength: 4,
  });
  const damaged = edits.map((all) => all.reduce((bytes, [at, byte]) => bytes.with(at, byte), new Uint8Array(valid)));
  let answered = 0;
  const holds = fc.property(fc.oneof(damaged, fc.uint8Array({ maxLength: 2000, size: 'max' })), (bytes) => {
    const names = new Names();
    const reply = answer(Buffer.from(bytes), names);
    if (reply === undefined) return;
    answered += 1;
    expect(reply.length).toBeLessThan(1232);
    expect(names.nameOf('198.18.0.1') ?? 'none').toMatch(/^[a-z\d_.-]{1,253}$/);
  });
  const plugins = [fc.interruptAfterTimeLimit(60_000, { failOnInterrupt: true })];
  await fc.assert(holds, { seed: 19, numRuns: 1000, plugins });
  expect(answered).toBeGreaterThan(100);
});

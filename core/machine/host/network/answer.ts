import { type Answer, AUTHORITATIVE_ANSWER, decode, encode, type Question, RECURSION_AVAILABLE } from 'dns-packet';
import type { Names, StandIn } from './names.ts';

// The numbers are those of RFC 1035.
const codes = { found: 0, noSuchName: 3 };
const largestQuery = 1232;

const ttl = 60;
const own: StandIn = { ipv4: '127.0.0.1', ipv6: '::1' };

function recordsFor({ name, type }: Question, names: Names): Answer[] | undefined {
  const host = name.toLowerCase();
  if (host.length > 253 || host.endsWith('.arpa') || !/^[\w-]{1,63}(\.[\w-]{1,63})*$/.test(host)) return undefined;
  if (type !== 'A' && type !== 'AAAA') return [];
  const { ipv4, ipv6 } = /(^|\.)localhost$/.test(host) ? own : names.addressesOf(host);
  return [{ name, type, ttl, data: type === 'A' ? ipv4 : ipv6 }];
}

/** The answer to a DNS query. Anything else gets none. */
export function answer(query: Buffer, names: Names): Buffer | undefined {
  if (query.length > largestQuery) return undefined;
  try {
    const { id, type, flags = 0, questions = [] } = decode(query);
    const [question] = questions;
    if (type !== 'query' || question === undefined) return undefined;
    const answers = recordsFor(question, names);
    const code = answers ? codes.found : codes.noSuchName;
    const askedRecursion = flags & 0x100;
    const given = AUTHORITATIVE_ANSWER | RECURSION_AVAILABLE | askedRecursion | code;
    return encode({ id, type: 'response', flags: given, questions: [question], answers });
  } catch {
    return undefined;
  }
}

import { readFile } from 'node:fs';
import { isIPv4 } from 'node:net';
import { promisify } from 'node:util';
import { ignoring } from '../errors/convert.ts';

/** A connection to a listener on `127.0.0.1`, named as a socket names it. */
export interface Arrival {
  readonly localPort?: number | undefined;
  readonly remoteAddress?: string | undefined;
  readonly remotePort?: number | undefined;
}

/** Who made a connection. `unproven` where that cannot be told any more, and `untold` where the system never tells. */
export type Peer = number | 'unproven' | 'untold';

const hex = (value: number, width: number): string => value.toString(16).toUpperCase().padStart(width, '0');

export const tablePort = (port: number): string => `:${hex(port, 4)}`;

/** How Linux writes an address, in either byte order, for an IPv4 socket and for an IPv6 one. */
function spellings(address: string, port: number): string[] {
  const bytes = address.split('.').map((byte) => hex(Number(byte), 2));
  const [big, little] = [bytes.join(''), [...bytes].reverse().join('')];
  const zeros = '0'.repeat(16);
  return [big, little, `${zeros}0000FFFF${big}`, `${zeros}FFFF0000${little}`].map((one) => one + tablePort(port));
}

/** Finds a connection's other end in rows of `/proc/net/tcp` and `tcp6`. */
export function ownerIn(rows: string, { localPort, remoteAddress = '', remotePort }: Arrival): Peer {
  if (localPort === undefined || remotePort === undefined || !isIPv4(remoteAddress)) return 'unproven';
  const listener = spellings('127.0.0.1', localPort);
  for (const from of spellings(remoteAddress, remotePort)) {
    for (const [row] of rows.matchAll(new RegExp(`: ${from} .*`, 'g'))) {
      const [, , to = '', , , , , uid, , inode] = row.split(/ +/);
      // A socket that its program has closed is shown as root's, whoever had it.
      if (listener.includes(to) && (inode !== '0' || uid !== '0')) return Number(uid);
    }
  }
  return 'unproven';
}

/** A table is read in pieces, and a row can slip between two of them. */
const looks = 3;

export async function lookAgain(look: () => Promise<Peer>): Promise<Peer> {
  for (let round = 0; round < looks; round += 1) {
    const peer = await look().catch(() => 'unproven' as const);
    if (peer !== 'unproven') return peer;
  }
  return 'unproven';
}

export const isAdmitted = (peer: Peer, own = process.geteuid?.()): boolean =>
  peer === 'untold' || peer === 0 || peer === own;

type Table = 'tcp' | 'tcp6';

/** Empty where the system has none. On Node 18, the `readFile` of `fs/promises` would give only the first page. */
export const readTable = async (name: Table): Promise<string> =>
  (await promisify(readFile)(`/proc/net/${name}`, 'latin1').catch(ignoring('ENOENT', 'EACCES'))) ?? '';

/** A read takes the kernel milliseconds, so all who ask during one share the next. */
function sharedReader(name: Table): () => Promise<string> {
  let current: Promise<unknown> = Promise.resolve();
  let next: Promise<string> | undefined;
  async function read(): Promise<string> {
    next = undefined;
    return readTable(name);
  }
  return () => {
    next ??= current.then(read, read);
    current = next;
    return next;
  };
}

/** Gives a function that tells who made a connection on this machine. */
export function peerFinder(): (arrival: Arrival) => Promise<Peer> {
  const [ipv4, ipv6] = [sharedReader('tcp'), sharedReader('tcp6')];
  return ({ localPort, remoteAddress, remotePort }) =>
    lookAgain(async () => {
      const arrival = { localPort, remoteAddress, remotePort };
      const rows = await ipv4();
      // A table that tells anything has the listener's own row.
      if (!/^ *\d+: /m.test(rows)) return 'untold';
      const peer = ownerIn(rows, arrival);
      return peer === 'unproven' ? ownerIn(await ipv6(), arrival) : peer;
    });
}

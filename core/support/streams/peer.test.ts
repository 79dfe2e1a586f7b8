import { expect, test } from 'vitest';
import { isAdmitted, ownerIn } from './peer.ts';

const row = (from, to, uid, inode = 7) =>
  `   3: ${from} ${to} 01 00000000:00000000 00:00000000 00000000 ${String(uid).padStart(5)}        0 ${inode} 1 0\n`;
const [client, listener] = ['0100007F:C000', '0100007F:1F90'];
const arrival = { localPort: 0x1f90, remoteAddress: '127.0.0.1', remotePort: 0xc000 };

test.each([
  ['the other end, and not the listener’s', row(listener, client, 1000) + row(client, listener, 1001), 1001],
  ['no namesake on another address', row('0200007F:C000', listener, 1000), 'unproven'],
  ['no namesake that leads elsewhere', row(client, '0100007F:0050', 1000), 'unproven'],
  ['no root in a closed socket', row(client, listener, 0, 0), 'unproven'],
  ['the owner that a closed socket still names', row(client, listener, 1000, 0), 1000],
  ['a big-endian machine’s row', row('7F000001:C000', '7F000001:1F90', 1000), 1000],
])('the table of connections gives %s', (_, rows, owner) => expect(ownerIn(rows, arrival)).toBe(owner));

test('an ordinary user admits itself and root, and all where the system tells nothing', () => {
  const peers = [1000, 0, 'untold', 1001, 'unproven'];
  expect(peers.filter((peer) => isAdmitted(peer, 1000))).toEqual([1000, 0, 'untold']);
});

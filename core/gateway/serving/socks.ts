import type { Socket } from 'node:net';
import ipaddr from 'ipaddr.js';
import { errnoOf } from '../../support/errors/convert.ts';
import { dismiss } from '../../support/streams/sockets.ts';
import { normalizeHost, type Target } from '../hosts.ts';
import type { Refusal } from '../refusal.ts';
import { take } from './take.ts';

// The numbers are those of RFC 1928.
export const socksVersion = 5;
const methods = { none: 0, unacceptable: 0xff };
const connectCommand = 1;
const addressTypes = { ipv4: 1, name: 3, ipv6: 4 };
const replies = { granted: 0, failed: 1, forbidden: 2, unreachable: 4, refused: 5, badCommand: 7, badAddressType: 8 };

const reply = (code: number): Buffer => Buffer.from([socksVersion, code, 0, addressTypes.ipv4, 0, 0, 0, 0, 0, 0]);

export const socksGranted: Buffer = reply(replies.granted);

export function socksRefusal({ status, cause }: Refusal): Buffer {
  if (status === 403) return reply(replies.forbidden);
  return reply(errnoOf(cause) === 'ECONNREFUSED' ? replies.refused : replies.unreachable);
}

/** Reads a client's greeting and request. One that cannot be served is answered here, and gives no target. */
export async function readSocksTarget(socket: Socket, signal: AbortSignal): Promise<Target | undefined> {
  const next = (length: number): Promise<Buffer> => take(socket, length, signal);
  const takeCounted = async (): Promise<Buffer> => next((await next(1)).readUInt8());
  const refuse = (answer: Buffer): undefined => void dismiss(socket, answer);

  await next(1);
  if (!(await takeCounted()).includes(methods.none)) return refuse(Buffer.from([socksVersion, methods.unacceptable]));
  socket.write(Buffer.from([socksVersion, methods.none]));

  const [version, command, , type] = await next(4);
  if (!Object.values(addressTypes).some((known) => known === type)) return refuse(reply(replies.badAddressType));
  const written =
    type === addressTypes.name
      ? (await takeCounted()).toString()
      : ipaddr.fromByteArray([...(await next(type === addressTypes.ipv4 ? 4 : 16))]).toString();
  const port = (await next(2)).readUInt16BE();
  if (command !== connectCommand) return refuse(reply(replies.badCommand));
  const host = normalizeHost(written);
  return version !== socksVersion || host === undefined || port === 0 ? refuse(reply(replies.failed)) : { host, port };
}

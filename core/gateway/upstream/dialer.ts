import { request } from 'node:http';
import { connect, isIP, type LookupFunction, type Socket } from 'node:net';
import tls from 'node:tls';
import { limits } from '../../../spec/limits.ts';
import { errnoOf } from '../../support/errors/convert.ts';
import { connectInto, connectLending, established, timeoutError } from '../../support/streams/sockets.ts';
import { formatTarget, type Target } from '../hosts.ts';
import { Refusal, toRefusal } from '../refusal.ts';
import { proxyHeaders, type UpstreamProxy } from './proxy-settings.ts';

const tcp = {
  allowHalfOpen: true,
  noDelay: true,
  keepAlive: true,
  keepAliveInitialDelay: 60_000,
  // Node gives an address up for the next after 250 ms, which a distant server cannot meet.
  autoSelectFamilyAttemptTimeout: 1500,
};

/** A handshake's end is told from inside OpenSSL, and Node crashes if the connection under it is closed from there. */
export async function leaveHandshake(signal: AbortSignal): Promise<void> {
  await new Promise(setImmediate);
  signal.throwIfAborted();
}

/** The upstream proxy said no. */
export class ProxyRefusal extends Refusal {
  /** Whether its rules refused, as opposed to its attempt failing. */
  readonly byRule: boolean;

  constructor(target: Target, answer: string, byRule: boolean) {
    super(502, `The upstream proxy did not connect to ${formatTarget(target)}: ${answer}.`);
    this.byRule = byRule;
  }
}

function httpTunnel(socket: Socket, proxy: UpstreamProxy, target: Target): Promise<void> {
  const path = formatTarget(target);
  return new Promise((resolve, reject) => {
    const headers = { Host: path, Connection: 'keep-alive', ...proxyHeaders(proxy) };
    request({ method: 'CONNECT', path, headers, createConnection: () => socket })
      .on('error', reject)
      .on('connect', ({ statusCode = 0 }, _socket, head) => {
        if (statusCode < 200 || statusCode > 299) {
          return reject(new ProxyRefusal(target, `status ${statusCode}`, [400, 403, 405].includes(statusCode)));
        }
        socket.unshift(head);
        resolve();
      })
      .end();
  });
}

async function socksTunnel(socket: Socket, { host, port, credentials }: UpstreamProxy, target: Target): Promise<void> {
  const { SocksClient } = (await import('socks')).default;
  await SocksClient.createConnection({
    command: 'connect',
    existing_socket: socket,
    proxy: { host, port, type: 5, userId: credentials?.user, password: credentials?.password },
    destination: target,
  }).catch((error: Error) => {
    throw new ProxyRefusal(target, error.message, error.message.endsWith('NotAllowed'));
  });
  // The library sets the socket flowing on the next turn, after it has put back what came with the reply.
  const early: Buffer[] = [];
  const keep = (bytes: Buffer): number => early.push(bytes);
  socket.on('data', keep);
  await new Promise(setImmediate);
  socket.pause().off('data', keep).unshift(Buffer.concat(early));
}

/** Makes the gateway's own connections. Each lives until its signal fires, at most. */
export class Dialer {
  readonly #extraCertificates: readonly string[];
  #trust: tls.SecureContext | undefined;

  constructor(extraCertificates: readonly string[]) {
    this.#extraCertificates = extraCertificates;
  }

  /** Connects to the first of the addresses that answers, and looks nothing up. */
  direct(addresses: readonly string[], port: number, signal: AbortSignal, sink?: Socket): Promise<Socket> {
    const found = addresses.map((address) => ({ address, family: isIP(address) }));
    const lookup: LookupFunction = (_name, _options, answer) => process.nextTick(answer, null, found);
    const options = { ...tcp, host: 'checked.invalid', port, lookup, autoSelectFamily: true };
    return established(sink ? connectInto(sink, options) : connectLending(options), 'connect', signal);
  }

  async toProxy({ protocol, host, port }: UpstreamProxy, signal: AbortSignal): Promise<Socket> {
    try {
      const socket = await established(connect({ ...tcp, host, port }), 'connect', signal);
      return protocol === 'https' ? await this.secure(socket, host, signal) : socket;
    } catch (error) {
      throw toRefusal(error, 'reach the upstream proxy');
    }
  }

  async through(proxy: UpstreamProxy, target: Target, signal: AbortSignal): Promise<Socket> {
    const socket = await this.toProxy(proxy, signal);
    const timer = setTimeout(() => socket.destroy(timeoutError()), limits.gatewayHandshakeMs);
    try {
      await (proxy.protocol === 'socks' ? socksTunnel : httpTunnel)(socket, proxy, target);
      return socket;
    } catch (error) {
      socket.destroy();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  /** Starts TLS, and resolves only once the peer has proved to be `host`. */
  async secure(socket: Socket, host: string, signal: AbortSignal, protocols = ['http/1.1']): Promise<Socket> {
    // Before Node 22.15 only the bundled roots can be listed.
    this.#trust ??= tls.createSecureContext({
      ca: [...(tls.getCACertificates?.() ?? tls.rootCertificates), ...this.#extraCertificates],
    });
    const secured = tls.connect({
      socket,
      host,
      servername: isIP(host) === 0 ? host : undefined,
      secureContext: this.#trust,
      // Stated, so that NODE_TLS_REJECT_UNAUTHORIZED cannot turn it off.
      rejectUnauthorized: true,
      ALPNProtocols: protocols,
    });
    await established(secured, 'secureConnect', signal).catch((error: unknown) => {
      socket.destroy();
      throw new Refusal(
        502,
        `The sandbox's gateway cannot make a verified TLS connection to ${host}: ${errnoOf(error)}.`,
      );
    });
    await leaveHandshake(signal);
    return secured;
  }
}

import { isIP } from 'node:net';
import { unwrap } from '../../support/errors/result.ts';
import type { Sandbox, SandboxProcess } from '../../support/generated/types.ts';
import { own } from '../../support/own-command.ts';
import { isLoopback } from '../addresses.ts';
import { formatTarget, isLocalName, type Target } from '../hosts.ts';

// A port that is taken is left to the sandbox's own server. Unless detached, it ends with its input, and so with its caller.
const relay = `const { hostname, port } = new URL(process.env.HTTP_PROXY);
const serve = (path) => (client) => {
  const drop = () => client.destroy();
  client.on('error', drop);
  require('http').request({ hostname, port, path, method: 'CONNECT', headers: { Via: '1.1 sandbay' }, agent: false }).on('error', drop)
    .on('connect', ({ statusCode }, server, head) => {
      if (statusCode !== 200) client.write('HTTP/1.1 ' + statusCode + ' Refused\\r\\nConnection: close\\r\\n\\r\\n');
      client.on('close', () => server.destroy()).write(head);
      client.pipe(server.on('error', drop)).pipe(client);
    }).end();
};
const listening = JSON.parse(process.argv[1]).map(([path, host, port]) => new Promise((done) =>
  require('net').createServer({ allowHalfOpen: true }, serve(path)).on('error', done).listen(port, host, done)));
Promise.all(listening).then(() => console.log('ready'));
if (process.argv[2] !== 'true') process.stdin.on('end', () => process.exit()).resume();`;

function addressesOf(host: string): string[] {
  if (isIP(host) !== 0) return isLoopback(host) ? [host] : [];
  return isLocalName(host) ? ['127.0.0.1', '::1'] : [];
}

export const isOnLoopback = ({ host }: Target): boolean => addressesOf(host).length > 0;

/** Any other gateway's loopback is not the caller's, and a token sent there would reach a stranger. */
export const sharesLoopback = (sandbox: Pick<Sandbox, 'provider'>): boolean =>
  sandbox.provider === 'native' || sandbox.provider === 'container';

/**
 * Programs take no proxy to loopback, and another URL would end up in lock files. So a relay listens in the
 * sandbox where each such server does outside, and goes through the gateway, whose policy and rules apply.
 */
export async function relayLoopback(
  sandbox: Sandbox,
  servers: readonly Target[],
  { detached = false } = {},
): Promise<SandboxProcess | undefined> {
  const routes = servers.flatMap((server) =>
    addressesOf(server.host).map((address) => [formatTarget(server), address, server.port]),
  );
  if (routes.length === 0 || !sharesLoopback(sandbox) || !sandbox.capabilities.networkPolicy) return undefined;
  const node = sandbox.provider === 'native' ? process.execPath : 'node';
  const argv = [node, '-e', relay, JSON.stringify(routes), String(detached)];
  const command = own({ argv, cwd: '/', unsetEnv: ['NODE_USE_ENV_PROXY', 'NODE_OPTIONS'] });
  const child = await unwrap(sandbox.spawn({ ...command, detached }));
  await child.stdout.getReader().read();
  return child;
}

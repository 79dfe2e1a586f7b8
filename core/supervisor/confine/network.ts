import { join } from 'node:path';
import { hostEnvironment } from '../../machine/host/start/environment.ts';
import { unpackProgram } from '../../machine/host/start/program.ts';
import type { HostCommand } from '../../machine/host/start/socket.ts';
import { callerVariables } from '../../support/caller/variables.ts';
import { attempt, type Fallible, unlessAborted } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { GatewaySettings, HostSettings } from '../../support/generated/types.ts';
import type { Connection, Placement } from '../../support/seam/driver.ts';
import { smallHeap } from '../../support/small-heap.ts';
import type { GatewayDoor } from '../network/channel.ts';
import { GatewayClient } from '../network/client.ts';
import { GatewayFiles, sharedNames } from '../network/files.ts';
import { callerCertificates, publishTrust } from '../network/trust.ts';
import type { StoredSandbox } from '../store/store.ts';
import { jailedNetwork } from './jail.ts';
import { passesThrough } from './paths.ts';
import { redirectPort } from './redirect.ts';
import { writablePaths } from './walls.ts';

/** Below the ports that the kernel hands out, and no common server's. */
const proxyPort = 23_128;

export const jailedGateway: HostSettings['gateway'] = {
  port: proxyPort,
  redirectPort,
  socket: join(jailedNetwork, sharedNames.socket),
};

const all = (names: readonly string[], value: string): Record<string, string> =>
  Object.fromEntries(names.map((name) => [name, value]));

const inBothCases = (...names: string[]): string[] => names.flatMap((name) => [name, name.toLowerCase()]);

/** Java reads no variable for its proxy or its authorities, and JAVA_TOOL_OPTIONS would make every JVM print a line. */
const javaOptions = [
  ...['http', 'https'].flatMap((scheme) => [`${scheme}.proxyHost=127.0.0.1`, `${scheme}.proxyPort=${proxyPort}`]),
  `javax.net.ssl.trustStore=${join(jailedNetwork, sharedNames.javaRoots)}`,
  // Maven 3.9 and 4 heed the proxy above only when told to.
  'aether.connector.http.useSystemProperties=true',
  'aether.transport.apache.useSystemProperties=true',
].map((property) => `-D${property}`);

/** The same for every policy, so that a change reaches programs that are already running. */
export const networkEnvironment: Readonly<Record<string, string>> = {
  // Not `socks5h:` for ALL_PROXY: Python's httpx refuses to start on that without an extra package.
  ...all(inBothCases('HTTP_PROXY', 'HTTPS_PROXY', 'ALL_PROXY'), `http://127.0.0.1:${proxyPort}`),
  ...all(inBothCases('NO_PROXY'), 'localhost,127.0.0.1,::1,0.0.0.0'),
  // Yarn 2 and later read only their own.
  ...all(['YARN_HTTP_PROXY', 'YARN_HTTPS_PROXY'], `http://127.0.0.1:${proxyPort}`),
  ...all(['MAVEN_OPTS', 'GRADLE_OPTS'], javaOptions.join(' ')),
  NODE_USE_ENV_PROXY: '1',
  NODE_EXTRA_CA_CERTS: join(jailedNetwork, sharedNames.extraRoots),
  ...all(
    [
      'SSL_CERT_FILE',
      'CURL_CA_BUNDLE',
      'GIT_SSL_CAINFO',
      'REQUESTS_CA_BUNDLE',
      'PIP_CERT',
      'AWS_CA_BUNDLE',
      'CARGO_HTTP_CAINFO',
      'GRPC_DEFAULT_SSL_ROOTS_FILE_PATH',
    ],
    join(jailedNetwork, sharedNames.allRoots),
  ),
};

async function gatewayCommand(sandbox: StoredSandbox): Promise<HostCommand> {
  if (passesThrough(process.execPath, writablePaths(sandbox))) {
    throw new SandboxError(
      'PermissionDenied',
      `Cannot start the gateway: the sandbox can write ${process.execPath}, which would run outside its jail. Use a Node that is installed elsewhere.`,
    );
  }
  const { nonce, idleStopMs } = sandbox.record;
  const settings: GatewaySettings = { directory: sandbox.directory, nonce, token: sandbox.token, idleStopMs };
  const program = unpackProgram('gateway', await import('../network/bundle.js'));
  // With a larger young generation, only full collections free a download's buffers.
  const args = [smallHeap, program, JSON.stringify(settings)];
  return { program: process.execPath, args, env: hostEnvironment(sandbox) };
}

export function gatewayDoor(sandbox: StoredSandbox): GatewayDoor {
  const { control } = new GatewayFiles(sandbox.token);
  return {
    connect: (start) => (start ? control.connectOrStart(() => gatewayCommand(sandbox)) : control.connect()),
    lastWords: () => control.lastWords(),
  };
}

/** Gives a jail's connection its network, with the stored policy in force. */
export function withNetwork(
  sandbox: StoredSandbox,
  placement: Placement,
  connection: Connection,
  signal: AbortSignal | undefined,
  extraCertificates: readonly string[] = [],
): Fallible<Connection> {
  const ready = attempt(async () => {
    const { registryCertificates } = await import('../../gateway/registries/index.ts');
    const certificates = callerCertificates([...extraCertificates, ...(await registryCertificates())]);
    await publishTrust(new GatewayFiles(sandbox.token), certificates);
    const proxies = callerVariables((name) => /^(https?|all|no)_proxy$/i.test(name));
    const facts = { proxies, certificates, missingSecrets: sandbox.record.secretHosts ?? [] };
    const network = new GatewayClient({ door: gatewayDoor(sandbox), facts, placement, connection });
    await network.refresh(placement.settings.network);
    return network.jailed;
  }, `set up the network of sandbox "${placement.id}"`);
  return unlessAborted(ready, signal).orTee((error) => connection.close(error));
}

import { join } from 'node:path';
import type { Fallible } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { HostSettings } from '../../support/generated/types.ts';
import type { Connection, Placement } from '../../support/seam/driver.ts';
import { attachGateway, doorToGateway } from '../network/attach.ts';
import type { GatewayDoor } from '../network/channel.ts';
import { proxyPort } from '../network/environment.ts';
import { GatewayFiles, sharedNames } from '../network/files.ts';
import { publishTrust } from '../network/trust.ts';
import type { StoredSandbox } from '../store/store.ts';
import { jailedNetwork } from './jail.ts';
import { passesThrough } from './paths.ts';
import { redirectPort } from './redirect.ts';
import { writablePaths } from './walls.ts';

export const jailedGateway: HostSettings['gateway'] = {
  port: proxyPort,
  redirectPort,
  socket: join(jailedNetwork, sharedNames.socket),
};

export const gatewayDoor = (sandbox: StoredSandbox): GatewayDoor =>
  doorToGateway(sandbox, () => {
    if (!passesThrough(process.execPath, writablePaths(sandbox))) return;
    throw new SandboxError(
      'PermissionDenied',
      `Cannot start the gateway: the sandbox can write ${process.execPath}, which would run outside its jail. Use a Node that is installed elsewhere.`,
    );
  });

/** Gives a jail's connection its network, with the stored policy in force. */
export const withNetwork = (
  sandbox: StoredSandbox,
  placement: Placement,
  connection: Connection,
  signal: AbortSignal | undefined,
  extraCertificates?: readonly string[],
): Fallible<Connection> =>
  attachGateway(
    {
      ...{ sandbox, placement, connection, extraCertificates },
      door: gatewayDoor(sandbox),
      publishTrust: (certificates) => publishTrust(new GatewayFiles(sandbox.token), certificates),
    },
    signal,
  );

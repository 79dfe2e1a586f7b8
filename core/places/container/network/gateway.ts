import { HostSocket } from '../../../machine/host/start/socket.ts';
import { attachGateway, doorToGateway } from '../../../supervisor/network/attach.ts';
import { javaVariables, networkEnvironment } from '../../../supervisor/network/environment.ts';
import { GatewayFiles } from '../../../supervisor/network/files.ts';
import type { StoredSandbox } from '../../../supervisor/store/store.ts';
import { callerVariables } from '../../../support/caller/variables.ts';
import type { Fallible } from '../../../support/errors/result.ts';

import type { Connection, Placement } from '../../../support/seam/driver.ts';
import type { Box } from '../box.ts';
import { engineArgv } from '../engine/command.ts';
import type { Variables } from '../inside/environment.ts';
import { trust } from '../inside/paths.ts';
import { publishTrustInside } from './trust.ts';

/** Adds a jail's variables. They belong to the session, so neither `inspect` nor a snapshot has them. */
export function withNetworkVariables(base: Variables): Variables {
  const network = networkEnvironment(trust);
  for (const name of javaVariables) if (base[name]) network[name] = `${base[name]} ${network[name]}`;
  return { ...base, ...network };
}

/** Loads what `withGateway` will need. A failure shows again there. */
export const preloadNetwork = (): void =>
  void Promise.allSettled([import('../../../gateway/registries/index.ts'), import('../../../gateway/authority.ts')]);

interface Joined {
  readonly box: Box;
  readonly stored: StoredSandbox;
  readonly placement: Placement;
  readonly extraCertificates: readonly string[] | undefined;
  readonly signal: AbortSignal | undefined;
  /** The image's own variables. */
  readonly image: Variables;
  /** The program in the container that leads the gateway to the host. */
  readonly door: readonly string[];
}

/** Gives the connection to a container's host its network, through a gateway on this machine. */
export function withGateway(connection: Connection, joined: Joined): Fallible<Connection> {
  const { box, stored, placement, extraCertificates, signal, image, door } = joined;
  const inside = { machine: connection.machine, files: new GatewayFiles(stored.token), image, signal };
  // An engine's command may need any variable, as for its context or an SSH agent. It hands none to the container.
  const inlet = { engine: engineArgv(box.engine), container: box.id, door, env: callerVariables(() => true) };
  return attachGateway(
    {
      ...{ sandbox: stored, placement, connection, extraCertificates, inlet },
      door: doorToGateway(stored),
      async publishTrust(certificates) {
        new HostSocket(stored.token).noteOwner(stored.directory);
        await publishTrustInside(inside, certificates);
      },
    },
    signal,
  );
}

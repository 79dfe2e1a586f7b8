import { hostEnvironment } from '../../machine/host/start/environment.ts';
import { unpackProgram } from '../../machine/host/start/program.ts';
import type { HostCommand } from '../../machine/host/start/socket.ts';
import { callerVariables } from '../../support/caller/variables.ts';
import { attempt, type Fallible, unlessAborted } from '../../support/errors/result.ts';
import type { GatewaySettings } from '../../support/generated/types.ts';
import type { Connection, Placement } from '../../support/seam/driver.ts';
import { smallHeap } from '../../support/small-heap.ts';
import type { StoredSandbox } from '../store/store.ts';
import type { GatewayDoor } from './channel.ts';
import { type GatewayAccess, GatewayClient } from './client.ts';
import { GatewayFiles } from './files.ts';
import { callerCertificates } from './trust.ts';

async function gatewayCommand(sandbox: StoredSandbox): Promise<HostCommand> {
  const { nonce, idleStopMs } = sandbox.record;
  const settings: GatewaySettings = { directory: sandbox.directory, nonce, token: sandbox.token, idleStopMs };
  const program = unpackProgram('gateway', await import('./bundle.js'));
  // With a larger young generation, only full collections free a download's buffers.
  const args = [smallHeap, program, JSON.stringify(settings)];
  return { program: process.execPath, args, env: hostEnvironment(sandbox) };
}

/** The way to a sandbox's gateway on this machine. `beforeStart` may throw. */
export function doorToGateway(sandbox: StoredSandbox, beforeStart?: () => void): GatewayDoor {
  const { control } = new GatewayFiles(sandbox.token);
  const command = async (): Promise<HostCommand> => {
    beforeStart?.();
    return gatewayCommand(sandbox);
  };
  return {
    connect: (start) => (start ? control.connectOrStart(command) : control.connect()),
    lastWords: () => control.lastWords(),
  };
}

interface Attachment extends Pick<GatewayAccess, 'door' | 'connection' | 'inlet'> {
  readonly sandbox: StoredSandbox;
  readonly placement: Placement;
  readonly extraCertificates: readonly string[] | undefined;
  /** Has the sandbox's programs trust its own authority, and these of the caller's. */
  publishTrust(certificates: readonly string[]): Promise<void>;
}

/** Gives a connection its network, with the stored policy in force. If that fails, the connection is closed. */
export function attachGateway(attachment: Attachment, signal: AbortSignal | undefined): Fallible<Connection> {
  const { sandbox, extraCertificates = [], publishTrust, ...access } = attachment;
  const ready = attempt(async () => {
    const { registryCertificates } = await import('../../gateway/registries/index.ts');
    const certificates = callerCertificates([...extraCertificates, ...(await registryCertificates())]);
    await publishTrust(certificates);
    const proxies = callerVariables((name) => /^(https?|all|no)_proxy$/i.test(name));
    const facts = { proxies, certificates, missingSecrets: sandbox.record.secretHosts ?? [] };
    const network = new GatewayClient({ ...access, facts });
    await network.refresh(access.placement.settings.network);
    return network.jailed;
  }, `set up the network of sandbox "${access.placement.id}"`);
  return unlessAborted(ready, signal).orTee((error) => access.connection.close(error));
}

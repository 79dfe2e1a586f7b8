import { errAsync } from 'neverthrow';
import { Gate } from '../approvals/gate.ts';
import { attempt, type Fallible } from '../support/errors/result.ts';
import { guardSandbox } from '../support/generated/guards.ts';
import type { Approvals, Capabilities, Sandbox } from '../support/generated/types.ts';
import type { Connection, Placement } from '../support/seam/driver.ts';
import { decodeText } from '../support/streams/decode.ts';
import { mapStream } from '../support/streams/map.ts';
import { guardFor, unsupported } from '../support/validation/guard.ts';
import { withInternals } from '../workspace/internals.ts';
import { Endpoints } from './endpoints.ts';
import { commandEvents } from './events/commands.ts';
import { Lifetime } from './lifetime.ts';
import { runReporting } from './live-output.ts';
import { requireOpenNetwork, withoutNetwork } from './network.ts';
import { openFile } from './open-file.ts';
import { misplacedOption, processHandle } from './process.ts';
import { terminals } from './terminals.ts';
import { openTunnel } from './tunnel.ts';
import { usageFromInside } from './usage.ts';
import { watch } from './watch.ts';

export interface Opened {
  readonly provider: string;
  readonly capabilities: Partial<Capabilities>;
  readonly placement: Placement;
  readonly connection: Connection;
  readonly approvals?: Approvals | undefined;
  /** Present with the `snapshots` capability. */
  readonly copies?: Pick<Sandbox, 'snapshot' | 'fork'> | undefined;
  /** What disposing does to a handle that is not closed. Default: close it. */
  readonly dispose?: (sandbox: Sandbox, connected: boolean) => Promise<void>;
}

const noCapabilities: Capabilities = {
  isolation: false,
  detach: false,
  watch: false,
  openFiles: false,
  terminals: false,
  ports: false,
  reverseTunnels: false,
  networkPolicy: false,
  transparentNetwork: false,
  brokering: false,
  snapshots: false,
  limits: false,
};

/** Builds the sandbox that users hold. */
export function sandboxHandle(opened: Opened): Sandbox {
  const { provider, placement, connection, copies } = opened;
  const { machine } = connection;
  const capabilities = Object.freeze({
    ...noCapabilities,
    ...connection.capabilities,
    ...opened.capabilities,
    snapshots: copies !== undefined,
  });
  const endpoints = new Endpoints(connection, placement.settings.ports);
  const lifetime = new Lifetime(provider, placement, connection);
  const gate = new Gate(placement, connection, opened.approvals);
  const observe = commandEvents(placement, connection);
  const stillOpen = (): Fallible<void> => attempt(() => connection.closed.throwIfAborted());
  const noCopies = (): Fallible<never> => errAsync(unsupported(provider, 'snapshots'));

  const guard = guardFor({ provider, capabilities });

  const sandbox: Sandbox = guardSandbox(guard, {
    ...machine,
    id: placement.id,
    provider,
    root: placement.root,
    capabilities,
    missingEnv: placement.settings.envNames.filter((name) => !connection.envNames.includes(name)),
    get ports() {
      return endpoints.ports;
    },

    exec: (input) =>
      observe('exec', input, (onEnd) =>
        gate
          .admit('exec', input, (on, admitted) => runReporting(on.machine, admitted))
          .andTee((raw) => onEnd?.(undefined, raw)),
      ).map((raw) => ({ ...raw, stdout: decodeText(raw.stdout), stderr: decodeText(raw.stderr) })),
    spawn: (input) =>
      misplacedOption(input) ??
      (input.detached && !capabilities.detach
        ? errAsync(unsupported(provider, 'detach'))
        : observe('spawn', input, (onEnd) =>
            gate.admit('spawn', input, (on, admitted) =>
              on.machine
                .start(admitted)
                .map((raw) =>
                  processHandle(on, guard, raw, { ...admitted, gate, unconfined: on !== connection, onEnd }),
                ),
            ),
          )),
    ...terminals(gate, connection, observe),
    attach: (input) =>
      machine.follow(input).map((raw) => processHandle(connection, guard, raw, { gate, detached: true })),
    readStream: (input) =>
      machine
        .readStream(input)
        .map((bytes) => (input.signal ? mapStream(bytes, (chunk) => chunk, input.signal) : bytes)),
    openFile: (input) => openFile(machine, input),
    watch: (input) => watch(machine, input),

    setPorts: (input) => {
      const ports = [...new Set(input.ports)];
      return stillOpen()
        .andThen(() => placement.save({ ports }))
        .map(() => {
          endpoints.ports = ports;
        });
    },
    endpoint: (input) => endpoints.open(input),
    reverseTunnel: (input) => openTunnel(connection, input),

    ...(connection.network?.operations ??
      withoutNetwork(provider, ({ policy }) =>
        stillOpen().andThen(() => connection.requireOnlyPolicy?.(policy) ?? requireOpenNetwork(provider, policy)),
      )),
    get missingSecrets() {
      return connection.network?.missingSecrets ?? [];
    },

    snapshot: (input) => stillOpen().andThen(() => copies?.snapshot(input) ?? noCopies()),
    fork: (input) => stillOpen().andThen(() => copies?.fork(input) ?? noCopies()),

    usage: (input) =>
      stillOpen().andThen(() => placement.usage?.(input?.signal) ?? usageFromInside(machine, input?.signal)),

    close: () => lifetime.close({ keep: true }),
    stop: () => lifetime.stop(),
    destroy: () => lifetime.destroy(),
    [Symbol.asyncDispose]: async () => {
      if (!lifetime.over) await opened.dispose?.(sandbox, !connection.closed.aborted);
      await lifetime.close({ keep: false });
    },
  });
  return withInternals(sandbox, { gate, placement, network: connection.network });
}

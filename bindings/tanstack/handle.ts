import { type Capabilities, exposePorts, type Sandbox } from '../../core/kit.ts';
import type { HandleCapabilities, SandboxEnv, SandboxHandle, SandboxPorts } from './framework.ts';
import { settle } from './runtime.ts';
import type { HandleState } from './state.ts';

export const toCapabilities = ({
  ports,
  snapshots,
  networkPolicy,
}: Pick<Capabilities, 'ports' | 'snapshots' | 'networkPolicy'>): HandleCapabilities => ({
  fs: true,
  exec: true,
  env: true,
  ports,
  backgroundProcesses: true,
  writableStdin: true,
  killableProcesses: true,
  durableFilesystem: true,
  snapshots,
  fork: snapshots,
  networkPolicy,
});

export const handleId = (sandbox: Sandbox, { id }: HandleState): string => id ?? sandbox.id;

export const destroyHandle =
  (sandbox: Sandbox, { pool }: HandleState): SandboxHandle['destroy'] =>
  () =>
    settle(sandbox.destroy().map(() => pool.forget(sandbox)));

export const setVariables =
  (sandbox: Sandbox, { pool }: HandleState): SandboxEnv['set'] =>
  (vars) =>
    settle(pool.setEnv(sandbox, vars));

export const connectPort =
  (sandbox: Sandbox, { options }: HandleState): SandboxPorts['connect'] =>
  async (port) => {
    if (options.ports === undefined) await settle(exposePorts(sandbox, [port]));
    const { url } = await settle(sandbox.endpoint({ port, anyUser: options.anyUser }));
    return { url };
  };

import {
  type ForeignMachine,
  foreignProvider,
  loadTextShell,
  loadUrlPort,
  type NetworkPolicy,
  type Provider,
  SandboxError,
  type Shell,
  safeName,
} from '../../core/kit.ts';
import type { SandboxHandle, SandboxProvider } from './framework.ts';

type Decision = 'allow' | 'deny';

/** What was settled when a sandbox was created. */
interface Birth {
  readonly id: string;
  readonly network: Decision | undefined;
}

function toDecision({ mode, ...lists }: NetworkPolicy): Decision {
  if (mode !== 'custom' && Object.values(lists).every((list) => !list?.length))
    return mode === 'allow-all' ? 'allow' : 'deny';
  throw new SandboxError('Unsupported', 'A TanStack sandbox takes only `allow-all` or `deny-all`, with no lists.');
}

async function shellOf(handle: SandboxHandle): Promise<Shell> {
  const { capabilities, process, ports } = handle;
  const { textShell } = await loadTextShell();
  const shell = await textShell({
    exec: (command, env) => process.exec(command, { env }),
    spawn: capabilities.backgroundProcesses ? (command) => process.spawn(command) : undefined,
    stdin: capabilities.writableStdin,
  });
  const connect: Shell['connect'] = async (port) => {
    const { url, token, headers = token ? { authorization: `Bearer ${token}` } : {} } = await ports.connect(port);
    return (await loadUrlPort()).connectToUrl({ url, headers });
  };
  return capabilities.ports ? { ...shell, connect } : shell;
}

function machineOf(handle: SandboxHandle, network: Decision | undefined, forget: () => void): ForeignMachine {
  const setNetworkPolicy = async ({ policy }: { policy: NetworkPolicy }): Promise<void> => {
    if (toDecision(policy) === network) return;
    throw new SandboxError('Unsupported', 'A TanStack sandbox’s network cannot change. Pass `network` to `create`.');
  };
  return {
    access: { shell: () => shellOf(handle) },
    network: handle.capabilities.networkPolicy ? { setNetworkPolicy } : {},
    stop: false,
    destroy: () => handle.destroy().then(forget),
  };
}

/** Another package's provider as one of Sandbay's. */
export function fromSandboxProvider(provider: SandboxProvider): Provider {
  if (typeof provider?.capabilities !== 'function')
    throw new SandboxError(
      'InvalidInput',
      '`fromSandboxProvider` takes a TanStack provider, which has `capabilities()`.',
    );
  const { ports, networkPolicy } = provider.capabilities();
  // A provider may choose an id of its own, or read one as a path. With its hash, ours names nobody else's sandbox.
  const births = new Map<string, Birth>();
  return foreignProvider({
    name: provider.name,
    known: { isolation: false, brokering: false, ports, ...(!networkPolicy && { networkPolicy }) },
    notFoundHint: 'A provider that chooses its own ids finds a sandbox only in the process that created it.',
    create: async (id, signal, wanted) => {
      const network = networkPolicy && wanted ? toDecision(wanted) : undefined;
      const handle = await provider.create({
        id: safeName(id),
        signal,
        policy: network && { capabilities: { network } },
      });
      births.set(id, { id: handle.id, network });
      return { ...machineOf(handle, network, () => births.delete(id)), unfindable: handle.id !== safeName(id) };
    },
    find: async (id, signal) => {
      const birth = births.get(id);
      const handle = await provider.resume({ id: birth?.id ?? safeName(id), signal });
      // Some providers answer any id with their one directory.
      if (!handle || (!birth && handle.id !== safeName(id))) return undefined;
      return { ...machineOf(handle, birth?.network, () => births.delete(id)), unfindable: handle.id !== safeName(id) };
    },
  });
}

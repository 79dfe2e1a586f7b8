import { parseTarget, type Target } from '../../gateway/hosts.ts';
import { isOnLoopback, relayLoopback, sharesLoopback } from '../../gateway/registries/loopback.ts';
import type { Provider, Sandbox } from '../../support/generated/types.ts';
import { refusal } from '../plan/entries.ts';
import type { Agent } from './settle.ts';

/** The user's servers that a program in a jail looks for on its own loopback, and not through the gateway. */
const localServers = ({ servers }: Agent): Target[] =>
  servers
    .flatMap((server) => parseTarget(server) ?? [])
    .filter(({ host }) => ['localhost', '127.0.0.1'].includes(host));

/** Whoever listens on that port of another machine would get the key. */
export function requireReach(provider: Provider, agent: Agent): void {
  const server = agent.keys
    .filter(({ variable }) => agent.brokered.includes(variable))
    .flatMap(({ url }) => parseTarget(new URL(url).host, 443) ?? [])
    .find(isOnLoopback);
  if (!server || sharesLoopback({ provider: provider.name })) return;
  throw refusal(agent, `cannot reach your ${server.host} from another machine. Export an address that it can reach.`);
}

export async function relayServers(sandbox: Sandbox, agent: Agent): Promise<void> {
  await relayLoopback(sandbox, localServers(agent), { detached: true });
}

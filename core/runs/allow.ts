import { isIP } from 'node:net';
import { parseRange } from '../gateway/addresses.ts';
import { attempt, type Fallible, unwrap } from '../support/errors/result.ts';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import type { NetworkPolicy, Provider } from '../support/generated/types.ts';
import { internalsOf } from '../workspace/internals.ts';
import { lendAccess } from './access.ts';
import { readHostRule, readRange } from './plan/values.ts';

/** A host, a group, or an address range. An address stands for the range of itself alone. */
function readTarget(typed: string): string {
  const [text, label] = [typed.trim(), '`allow`'];
  if (isIP(text)) return `${text}/${isIP(text) === 4 ? 32 : 128}`;
  return isIP(text.split('/')[0] ?? '') ? readRange({ text, label }) : readHostRule({ text, label });
}

/** Adds hosts and address ranges to a sandbox's stored policy, and gives the policy that is then in force. */
export const allow = (provider: Provider, id: string, typed: readonly string[]): Fallible<NetworkPolicy | undefined> =>
  attempt(async () => {
    const admitted = [...new Set(typed.map(readTarget))];
    await using sandbox = await unwrap(provider.resume({ id }));
    const { placement, network } = internalsOf(sandbox);
    // Without a gateway this changes nothing, and a sandbox that cannot be opened says why.
    if (!network) await unwrap(sandbox.setNetworkPolicy({ policy: { mode: 'allow-all' } }));
    if (!placement || !network?.admit) {
      const message = `Sandbox "${id}" has no jail, so Sandbay blocks no host for it and has nothing to allow.`;
      throw new SandboxError('Unsupported', message, { details: { capability: 'networkPolicy' } });
    }
    await unwrap(network.admit(admitted));
    const allowedHosts = admitted.filter((target) => !parseRange(target));
    await unwrap(lendAccess(sandbox, { mode: undefined, allowedHosts, secrets: [] }));
    return placement.settings.network;
  });

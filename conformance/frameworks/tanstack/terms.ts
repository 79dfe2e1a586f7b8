import type { SandboxCapabilities, SandboxProvider } from '@tanstack/ai-sandbox';
import { common, type Terms } from '../terms.ts';
import { asProvider } from './as-provider.ts';
import { offers } from './contract.ts';

const spawning = ['basics.live-output', 'basics.whole-characters', 'basics.kill', 'basics.kill-status', 'basics.port'];

/** The cases that apply only with a capability. */
const gated: readonly (readonly [keyof SandboxCapabilities, readonly string[]])[] = [
  ['env', ['basics.env', 'env.layers', 'env.exact-values', 'env.no-leak', 'files.odd-names']],
  ['backgroundProcesses', [...spawning, 'basics.stdin', 'spawn.late-wait']],
  ['writableStdin', ['basics.stdin']],
];

export function tanStackTerms(provider: SandboxProvider): Terms {
  const claims = provider.capabilities();
  const unclaimed = gated.flatMap(([name, ids]) =>
    claims[name] ? [] : ids.map((id) => [id, `It applies with the \`${name}\` capability.`]),
  );
  return {
    provider: asProvider(provider, true),
    contract: 'tanstack',
    offers: {
      ...offers,
      'Provider.create': ['id', 'env', 'ports', 'snapshot', 'signal'],
      'Sandbox.listDirectory': ['path'],
      'Sandbox.makeDirectory': ['path', 'recursive'],
      'Sandbox.remove': ['path', 'recursive', 'force'],
      'Sandbox.fork': [],
      'Sandbox.snapshot': [],
    },
    promised: [
      ...common.promised,
      ...['basics.tree', 'basics.stdin', 'basics.destroyed', 'basics.fork', 'basics.snapshot'],
      ...['env.layers', 'lifecycle.unknown-id'],
    ],
    // A provider should keep the id that it is given, but one that mints its own may ignore it.
    advised: [...common.advised, 'basics.given-id'],
    needsPosix: common.needsPosix,
    excuses: Object.fromEntries(unclaimed),
  };
}

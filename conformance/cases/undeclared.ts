import type { Case } from '../case.ts';
import { fails, must } from '../support/assert.ts';
import { freshId } from '../support/context.ts';
import { serveHere } from '../support/servers.ts';

export const undeclared: readonly Case[] = [
  {
    id: 'capabilities.no-detach',
    rule: 'Without detach, its operations are Unsupported.',
    checks: [
      'Sandbox.spawn',
      'Sandbox.attach',
      'Sandbox.listProcesses',
      'Sandbox.killProcess',
      'SandboxProcess.setDetached',
    ],
    sees: ['Unsupported'],
    when: { detach: false },
    async run(t) {
      await fails('A detached spawn', t.sandbox.spawn({ command: 'true', detached: true }), 'Unsupported');
      await fails('attach', t.sandbox.attach({ id: freshId() }), 'Unsupported');
      await fails('listProcesses', t.sandbox.listProcesses(), 'Unsupported');
      await fails('killProcess', t.sandbox.killProcess({ id: freshId() }), 'Unsupported');
      await fails('setDetached', (await t.spawn('sleep 60')).setDetached({ detached: true }), 'Unsupported');
    },
  },
  {
    id: 'capabilities.no-watch',
    rule: 'Without watch, watching is Unsupported.',
    checks: ['Sandbox.watch'],
    sees: ['Unsupported'],
    when: { watch: false },
    async run(t) {
      await fails('watch', t.sandbox.watch({ path: t.directory }), 'Unsupported');
    },
  },
  {
    id: 'capabilities.no-open-files',
    rule: 'Without openFiles, opening one is Unsupported.',
    checks: ['Sandbox.openFile'],
    sees: ['Unsupported'],
    when: { openFiles: false },
    async run(t) {
      await fails('openFile', t.sandbox.openFile({ path: t.path('file'), flag: 'w' }), 'Unsupported');
    },
  },
  {
    id: 'capabilities.no-ports',
    rule: 'Without ports, its operations are Unsupported.',
    checks: ['Sandbox.setPorts', 'Sandbox.endpoint'],
    sees: ['Unsupported'],
    when: { ports: false },
    async run(t) {
      await fails('setPorts', t.sandbox.setPorts({ ports: [41_234] }), 'Unsupported');
      await fails('endpoint', t.sandbox.endpoint({ port: 41_234 }), 'Unsupported');
    },
  },
  {
    id: 'capabilities.no-reverse-tunnels',
    rule: 'Without reverseTunnels, opening one is Unsupported.',
    checks: ['Sandbox.reverseTunnel'],
    sees: ['Unsupported'],
    when: { reverseTunnels: false },
    async run(t) {
      const port = await serveHere(t.defer, (socket) => socket.end());
      await fails('reverseTunnel', t.sandbox.reverseTunnel({ port }), 'Unsupported');
    },
  },
  {
    id: 'capabilities.no-network-policy',
    rule: 'Without networkPolicy or isolation, only allow-all is accepted.',
    checks: ['Sandbox.setNetworkPolicy', 'Provider.create'],
    sees: ['Unsupported'],
    when: { networkPolicy: false, isolation: false },
    async run(t) {
      await must(t.sandbox.setNetworkPolicy({ policy: { mode: 'allow-all' } }));
      for (const policy of [{ mode: 'deny-all' }, { mode: 'custom', allowedHosts: ['a.invalid'] }] as const) {
        await fails(`Setting ${policy.mode}`, t.sandbox.setNetworkPolicy({ policy }), 'Unsupported');
        await fails(
          `Creating with ${policy.mode}`,
          t.provider.create({ id: freshId(), network: policy }),
          'Unsupported',
        );
      }
    },
  },
  {
    id: 'capabilities.no-denials',
    rule: 'Without networkPolicy, asking for denials is Unsupported.',
    checks: ['Sandbox.listDenials', 'Sandbox.watchDenials'],
    sees: ['Unsupported'],
    when: { networkPolicy: false },
    async run(t) {
      await fails('listDenials', t.sandbox.listDenials(), 'Unsupported');
      await fails('watchDenials', t.sandbox.watchDenials(), 'Unsupported');
    },
  },
  {
    id: 'capabilities.no-brokering',
    rule: 'Without brokering, request transformations are Unsupported.',
    checks: ['Sandbox.setRequestTransformations', 'Sandbox.addRequestTransformations'],
    sees: ['Unsupported'],
    when: { brokering: false },
    async run(t) {
      const transformations = [{ match: { host: 'a.invalid' }, transform: { headers: { a: 'b' } } }];
      await fails('Setting them', t.sandbox.setRequestTransformations({ transformations }), 'Unsupported');
      await fails('Adding them', t.sandbox.addRequestTransformations({ transformations }), 'Unsupported');
    },
  },
  {
    id: 'capabilities.no-terminals',
    rule: 'Without terminals, their operations are Unsupported.',
    checks: [
      'Sandbox.startTerminal',
      'Sandbox.readTerminal',
      'Sandbox.writeTerminal',
      'Sandbox.resizeTerminal',
      'Sandbox.snapshotTerminal',
      'Sandbox.streamTerminal',
      'Sandbox.attachTerminal',
      'Sandbox.terminateTerminal',
      'Sandbox.listTerminals',
    ],
    sees: ['Unsupported'],
    when: { terminals: false },
    async run(t) {
      const id = freshId();
      await fails('startTerminal', t.sandbox.startTerminal({ command: 'true' }), 'Unsupported');
      await fails('writeTerminal', t.sandbox.writeTerminal({ id, content: 'x' }), 'Unsupported');
      await fails('resizeTerminal', t.sandbox.resizeTerminal({ id, columns: 80, rows: 24 }), 'Unsupported');
      await fails('attachTerminal', t.sandbox.attachTerminal({ id, columns: 80, rows: 24 }), 'Unsupported');
      await fails('listTerminals', t.sandbox.listTerminals(), 'Unsupported');
      for (const name of ['readTerminal', 'snapshotTerminal', 'streamTerminal', 'terminateTerminal'] as const) {
        await fails(name, t.sandbox[name]({ id }), 'Unsupported');
      }
    },
  },
  {
    id: 'capabilities.no-snapshots',
    rule: 'Without snapshots, their operations, starting from one and forking are Unsupported.',
    checks: [
      'Sandbox.snapshot',
      'Sandbox.fork',
      'Provider.create',
      'Provider.listSnapshots',
      'Provider.removeSnapshot',
      'Provider.pruneSnapshots',
    ],
    sees: ['Unsupported'],
    when: { snapshots: false },
    async run(t) {
      await fails('snapshot', t.sandbox.snapshot(), 'Unsupported');
      await fails('fork', t.sandbox.fork(), 'Unsupported');
      await fails('Creating from one', t.provider.create({ id: freshId(), snapshot: freshId() }), 'Unsupported');
      await fails('Listing', t.provider.listSnapshots(), 'Unsupported');
      await fails('Removing', t.provider.removeSnapshot({ id: freshId() }), 'Unsupported');
      await fails('Pruning', t.provider.pruneSnapshots({ unusedForMs: Date.now() }), 'Unsupported');
    },
  },
];

import { mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Case } from '../case.ts';
import { equal, fails, has, holds, must } from '../support/assert.ts';
import { freshId } from '../support/context.ts';
import { serveHere } from '../support/servers.ts';

export const capabilities: readonly Case[] = [
  {
    id: 'capabilities.no-detach',
    rule: 'Without detach, its operations are Unsupported.',
    checks: ['Sandbox.spawn', 'Sandbox.attach', 'Sandbox.listProcesses', 'Sandbox.killProcess'],
    when: { detach: false },
    async run(t) {
      await fails('A detached spawn', t.sandbox.spawn({ command: 'true', detached: true }), 'Unsupported');
      await fails('attach', t.sandbox.attach({ id: freshId() }), 'Unsupported');
      await fails('listProcesses', t.sandbox.listProcesses(), 'Unsupported');
      await fails('killProcess', t.sandbox.killProcess({ id: freshId() }), 'Unsupported');
    },
  },
  {
    id: 'capabilities.no-watch',
    rule: 'Without watch, watching is Unsupported.',
    checks: ['Sandbox.watch'],
    when: { watch: false },
    async run(t) {
      await fails('watch', t.sandbox.watch({ path: t.directory }), 'Unsupported');
    },
  },
  {
    id: 'capabilities.no-open-files',
    rule: 'Without openFiles, opening one is Unsupported.',
    checks: ['Sandbox.openFile'],
    when: { openFiles: false },
    async run(t) {
      await fails('openFile', t.sandbox.openFile({ path: t.path('file'), flag: 'w' }), 'Unsupported');
    },
  },
  {
    id: 'capabilities.no-ports',
    rule: 'Without ports, its operations are Unsupported.',
    checks: ['Sandbox.setPorts', 'Sandbox.endpoint'],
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
    when: { brokering: false },
    async run(t) {
      const transformations = [{ match: { host: 'a.invalid' }, transform: { headers: { a: 'b' } } }];
      await fails('Setting them', t.sandbox.setRequestTransformations({ transformations }), 'Unsupported');
      await fails('Adding them', t.sandbox.addRequestTransformations({ transformations }), 'Unsupported');
    },
  },
  {
    id: 'capabilities.isolation',
    rule: 'With isolation, neither a command nor a file call reaches a folder of the caller’s.',
    checks: ['Sandbox.exec', 'Sandbox.readFile', 'Sandbox.writeFile'],
    when: { isolation: true },
    async run(t) {
      const outside = await mkdtemp(join(tmpdir(), 'conformance-'));
      t.defer(() => rm(outside, { recursive: true, force: true }));
      await writeFile(join(outside, 'file'), 'private');
      has('A command', await t.exec('cat "$D/file"; touch "$D/by-command"', { env: { D: outside } }), { stdout: '' });
      holds('readFile', (await t.sandbox.readFile({ path: join(outside, 'file') })).isErr(), 'an error', 'the file');
      await t.sandbox.writeFile({ path: join(outside, 'by-call'), content: '', parents: false });
      equal('The caller’s folder', await readdir(outside), ['file']);
    },
  },
  {
    id: 'capabilities.provable',
    rule: 'No capability is declared that the suite has no proof for.',
    checks: ['Provider.create'],
    async run(t) {
      const proved = ['isolation', 'detach', 'watch', 'openFiles', 'terminals', 'ports', 'reverseTunnels', 'snapshots'];
      // The cases of brokering need a policy that lets them reach their server.
      if (t.sandbox.capabilities.networkPolicy) proved.push('networkPolicy', 'brokering');
      const declared = Object.entries(t.sandbox.capabilities).flatMap(([name, value]) => (value ? [name] : []));
      equal(
        'Capabilities with no proof',
        declared.filter((name) => !proved.includes(name)),
        [],
      );
    },
  },
];

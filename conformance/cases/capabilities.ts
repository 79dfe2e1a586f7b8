import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Case } from '../case.ts';
import { equal, has, holds } from '../support/assert.ts';
import { privateFolder } from '../support/private-folder.ts';

export const capabilities: readonly Case[] = [
  {
    id: 'capabilities.isolation',
    rule: 'With isolation, neither a command nor a file call reaches a folder of the caller’s.',
    checks: ['Sandbox.exec', 'Sandbox.readFile', 'Sandbox.writeFile'],
    when: { isolation: true },
    async run(t) {
      const outside = await privateFolder(t);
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
      const { capabilities } = (await t.create()).sandbox;
      if (capabilities.networkPolicy) proved.push('networkPolicy', 'transparentNetwork', 'brokering');
      proved.push('limits');
      const declared = Object.entries(capabilities).flatMap(([name, value]) => (value ? [name] : []));
      equal(
        'Capabilities with no proof',
        declared.filter((name) => !proved.includes(name)),
        [],
      );
    },
  },
  {
    id: 'capabilities.consistent',
    rule: 'The provider, and a resumed handle, declare what the sandbox does.',
    checks: ['Provider.resume'],
    async run(t) {
      const { capabilities } = t.sandbox;
      has('The sandbox, against `knownCapabilities`', capabilities, t.provider.knownCapabilities);
      has('The capabilities after a resume', (await t.resume(t)).sandbox.capabilities, capabilities);
    },
  },
];

import type { Case } from '../case.ts';
import { equal, holds, must } from '../support/assert.ts';

const mebibyte = 2 ** 20;

export const usage: readonly Case[] = [
  {
    id: 'usage.grows',
    rule: 'What a sandbox writes shows in its usage, and a running one holds some memory.',
    checks: ['Sandbox.usage'],
    uses: ['Sandbox.exec'],
    async run(t) {
      const before = await must(t.sandbox.usage());
      await t.prints(`head -c ${2 * mebibyte} /dev/urandom > file`, '');
      const after = await must(t.sandbox.usage());
      const grown = (after.diskBytes ?? 0) - (before.diskBytes ?? 0);
      holds('The growth of `diskBytes`', grown >= mebibyte, 'about 2 MiB', grown);
      holds('`memoryBytes`', after.memoryBytes !== 0, 'more than 0, or absent', after.memoryBytes);
    },
  },
  {
    id: 'usage.stopped',
    rule: 'Measuring a stopped sandbox does not start it.',
    checks: ['Provider.usage'],
    uses: ['Sandbox.stop', 'Provider.list'],
    when: { detach: true },
    async run(t) {
      const { sandbox } = await t.create();
      await must(sandbox.stop());
      const { memoryBytes = 0 } = await must(t.provider.usage({ id: sandbox.id }));
      equal('Its memory', memoryBytes, 0);
      equal('Its status', await t.statusOf(sandbox.id), 'stopped');
    },
  },
];

import type { Labels } from '../../core/index.ts';
import type { Case } from '../case.ts';
import { equal, fails, must } from '../support/assert.ts';
import { type Context, freshId } from '../support/context.ts';

const idsWith = async (t: Context, labels: Labels): Promise<string[]> =>
  (await must(t.provider.list({ labels }))).map(({ id }) => id);

export const labels: readonly Case[] = [
  {
    id: 'labels.find',
    rule: 'A listing gives a sandbox’s labels and last use, running or stopped, and selects those with all given labels.',
    checks: ['Provider.list'],
    uses: ['Sandbox.stop'],
    async run(t) {
      const given = { run: freshId(), 'git.repo': 'a/b "é" $(c)', empty: '' };
      const { sandbox } = await t.create({ labels: given });
      const [running] = await must(t.provider.list({ labels: given }));
      equal('The labels of a running sandbox', running?.labels, given);
      await must(sandbox.stop());
      const listed = await must(t.provider.list({ labels: { run: given.run } }));
      equal(
        'The stopped sandboxes with one of its labels',
        listed.map(({ id, status, labels, usedAt = '' }) => [id, status, labels, Number.isFinite(Date.parse(usedAt))]),
        [[sandbox.id, 'stopped', given, true]],
      );
      equal('Those with one label more', await idsWith(t, { run: given.run, other: '' }), []);
    },
  },
  {
    id: 'labels.invalid',
    rule: 'A label that breaks the rules is refused.',
    checks: ['Provider.create'],
    sees: ['InvalidInput'],
    async run(t) {
      await fails('A key with a space', t.provider.create({ labels: { 'two words': 'a' } }), 'InvalidInput');
    },
  },
];

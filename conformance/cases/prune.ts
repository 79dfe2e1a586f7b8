import type { Case } from '../case.ts';
import { equal, must } from '../support/assert.ts';

export const prune: readonly Case[] = [
  {
    id: 'prune.spares-the-young',
    rule: 'Pruning leaves alone what is younger than the age.',
    checks: ['Provider.prune'],
    async run(t) {
      // Any age that took in a sandbox of this run would take in the user's own too.
      const entries = await must(t.provider.prune({ olderThanMs: Date.now() }));
      equal(
        'What was removed',
        entries.filter(({ outcome }) => outcome === 'removed'),
        [],
      );
      await t.prints('echo alive', 'alive\n');
    },
  },
];

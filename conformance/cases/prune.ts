import type { Case } from '../case.ts';
import { equal, eventually, must } from '../support/assert.ts';
import { freshId } from '../support/context.ts';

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
  {
    id: 'prune.finished',
    rule: 'With `includeKept`, pruning removes a sandbox that has the labels and only holds variables, and none that is open.',
    checks: ['Provider.prune'],
    uses: ['Sandbox.close', 'Provider.list'],
    async run(t) {
      const labels = { run: freshId() };
      const { sandbox } = await t.create({ labels, env: { TOKEN: 'held' } });
      const outcomes = async (): Promise<string[]> =>
        (await must(t.provider.prune({ olderThanMs: 0, includeKept: true, labels }))).map(({ outcome }) => outcome);
      const whileOpen = await outcomes();
      // A provider that cannot look into its sandboxes says so, and removes none.
      const isBlind = whileOpen[0] === 'unknown';
      equal('The outcome while it is open', whileOpen, [isBlind ? 'unknown' : 'running']);
      await must(sandbox.close());
      await eventually(async () => equal('The outcome later', await outcomes(), [isBlind ? 'unknown' : 'removed']));
      equal('Whether it is listed', (await t.statusOf(sandbox.id)) !== undefined, isBlind);
    },
  },
];

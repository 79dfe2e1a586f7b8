import type { Case } from '../case.ts';
import { equal, eventually, fails, must } from '../support/assert.ts';

export const idle: readonly Case[] = [
  {
    id: 'idle.stops',
    rule: 'With `idleStopMs`, a sandbox that only holds variables stops by itself, keeps its files, and says what it lost.',
    checks: ['Provider.create', 'Provider.resume'],
    uses: ['Sandbox.close', 'Provider.list'],
    when: { detach: true },
    async run(t) {
      const first = await t.create({ idleStopMs: 1, env: { TOKEN: 'held' } });
      const { id } = first.sandbox;
      await first.prints('echo whole > file; echo "$TOKEN"', 'held\n');
      await must(first.sandbox.close());
      await eventually(async () => equal('Its status', await t.statusOf(id), 'stopped'));
      const second = await t.resume(first);
      equal('What it lost', second.sandbox.missingEnv, ['TOKEN']);
      await second.prints('cat file', 'whole\n');
    },
  },
  {
    id: 'idle.unsupported',
    rule: 'Where nothing runs between callers, `idleStopMs` is refused.',
    checks: ['Provider.create'],
    sees: ['Unsupported'],
    when: { detach: false },
    async run(t) {
      await fails('Creating', t.provider.create({ idleStopMs: 60_000 }), 'Unsupported');
    },
  },
];

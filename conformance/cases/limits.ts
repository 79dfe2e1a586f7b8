import type { Case } from '../case.ts';
import { equal, fails, has, holds, must } from '../support/assert.ts';

/** `tail` keeps a whole line in memory, and this one is 256 MiB long. */
const hog = 'head -c 268435456 /dev/zero | tail -n 1 >/dev/null';

export const limits: readonly Case[] = [
  {
    id: 'limits.memory',
    rule: 'A command that takes more than `memoryMb` is killed and says so, also after a stop, and the sandbox goes on.',
    checks: ['Provider.create', 'Sandbox.exec', 'Provider.resume'],
    uses: ['Sandbox.stop'],
    when: { limits: true },
    async run(t) {
      const first = await t.create({ limits: { memoryMb: 64 } });
      has('A command that takes too much', await first.exec(hog), { exitCode: 137, outOfMemory: true });
      equal('A later failure is put down to memory', (await first.exec('exit 1')).outOfMemory ?? false, false);
      await must(first.sandbox.stop());
      has('The same after a stop', await (await t.resume(first)).exec(hog), { outOfMemory: true });
    },
  },
  {
    id: 'limits.processes',
    rule: 'Commands cannot start more than `processes`.',
    checks: ['Provider.create'],
    uses: ['Sandbox.exec'],
    when: { limits: true },
    async run(t) {
      const limited = await t.create({ limits: { processes: 32 } });
      const burst = 'i=0; while [ $i -lt 64 ]; do sleep 600 >/dev/null 2>&1 & i=$((i + 1)); echo $i; done';
      const { stdout } = await must(limited.sandbox.exec({ argv: ['sh', '-c', burst] }));
      const started = Number(stdout.trim().split('\n').at(-1));
      holds('The processes that started', started > 0 && started < 32, 'fewer than 32', stdout);
    },
  },
  {
    id: 'limits.invalid',
    rule: 'A limit that is zero, negative or too small to start is refused.',
    checks: ['Provider.create'],
    sees: ['InvalidInput'],
    async run(t) {
      for (const wrong of [{ memoryMb: 0 }, { memoryMb: 1 }, { cpus: -1 }, { cpus: 0 }, { processes: 1 }])
        await fails(`Creating with ${JSON.stringify(wrong)}`, t.provider.create({ limits: wrong }), 'InvalidInput');
    },
  },
  {
    id: 'limits.unsupported',
    rule: 'Where limits cannot be enforced, asking for them is refused, and nothing is left.',
    checks: ['Provider.create'],
    uses: ['Provider.resume'],
    sees: ['Unsupported'],
    when: { limits: false },
    async run(t) {
      const id = `${t.sandbox.id.slice(0, 40)}-limited`;
      const creating = t.provider.create({ id, limits: { memoryMb: 256, cpus: 1, processes: 64 } });
      await fails(
        'Creating',
        creating.andTee((sandbox) => sandbox.destroy()),
        'Unsupported',
      );
      await fails('Resuming it', t.provider.resume({ id }), 'NotFound');
    },
  },
];

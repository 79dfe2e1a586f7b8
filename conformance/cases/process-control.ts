import type { Case } from '../case.ts';
import { equal, eventually, has, must } from '../support/assert.ts';
import { sleeper, type Tracked } from '../support/inside.ts';
import { readLines } from '../support/streams.ts';

export const processControl: readonly Case[] = [
  {
    id: 'spawn.is-running',
    rule: 'A process is running until it ends.',
    checks: ['SandboxProcess.isRunning'],
    uses: ['Sandbox.spawn', 'SandboxProcess.kill'],
    async run(t) {
      const child = await t.spawn('sleep 60');
      equal('Before the kill', await must(child.isRunning()), true);
      await must(child.kill());
      equal('After the kill', await must(child.isRunning()), false);
    },
  },
  {
    id: 'spawn.grace-after-exit',
    rule: 'With `graceAfterExit`, a command finishes its clean-up however short the grace.',
    checks: ['SandboxProcess.kill'],
    uses: ['Sandbox.spawn', 'SandboxProcess.wait'],
    async run(t) {
      const child = await t.spawn('trap "sleep 0.2; exit 7" TERM; echo ready; while :; do sleep 0.05; done');
      await readLines(child.stdout);
      await must(child.kill({ graceMs: 0, graceAfterExit: true }));
      has('The exit', await must(child.wait()), { exitCode: 7 });
    },
  },
  {
    id: 'spawn.kill-on-failure',
    rule: 'With `killOnFailure`, a command that fails takes its background jobs with it, and one that succeeds does not.',
    checks: ['Sandbox.spawn'],
    uses: ['SandboxProcess.wait'],
    async run(t) {
      const jobOf = async (name: string, exitCode: number): Promise<Tracked> => {
        const script = `${sleeper(name)} > /dev/null 2>&1 & until [ -e ${name}.go ]; do sleep 0.05; done; exit ${exitCode}`;
        const child = await t.spawn(script, { killOnFailure: true });
        const job = await t.track(name);
        await t.sh(`touch ${name}.go`);
        has('The exit', await must(child.wait()), { outcome: 'exited', exitCode });
        return job;
      };
      const [spared, ended] = await Promise.all([jobOf('succeeded', 0), jobOf('failed', 3)]);
      await eventually(() => t.gone(ended));
      await t.alive(spared);
    },
  },
  {
    id: 'detached.set-later',
    rule: 'A process that is detached later outlives its caller, and one that is tied again does not.',
    checks: ['SandboxProcess.setDetached'],
    uses: ['Sandbox.spawn', 'Sandbox.close', 'Provider.resume'],
    when: { detach: true },
    async run(t) {
      const first = await t.resume(t);
      const freed = await first.spawn(sleeper('freed'));
      const tied = await first.spawn(sleeper('tied'));
      const [freedJob, tiedJob] = [await t.track('freed'), await t.track('tied')];
      await must(freed.setDetached({ detached: true }));
      await must(tied.setDetached({ detached: true }));
      await must(tied.setDetached({ detached: false }));
      await must(first.sandbox.close());
      await eventually(() => t.gone(tiedJob));
      await t.alive(freedJob);
    },
  },
];

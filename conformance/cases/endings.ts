import type { Case } from '../case.ts';
import { equal, fails, has, Mismatch, must, promptly } from '../support/assert.ts';
import type { Inside } from '../support/inside.ts';
import { sleeper } from '../support/inside.ts';
import { readLines } from '../support/streams.ts';

/** A busy machine may not get a command going within a short limit, so that gets longer tries. */
async function timeOut<T>(
  inside: Inside,
  limitMs: number,
  began: string,
  run: (timeoutMs: number) => Promise<T>,
): Promise<T> {
  const attempt = (timeoutMs: number): Promise<T> => promptly('A command past its limit', run(timeoutMs));
  for (const timeoutMs of [limitMs, 3000]) {
    const result = await attempt(timeoutMs);
    if ((await inside.exec(began)).exitCode === 0) return result;
  }
  return attempt(10_000);
}

/** For a process that ended too soon to be tracked. */
async function ended(inside: Inside, pidFile: string): Promise<void> {
  if ((await inside.startTime(await inside.awaitFile(pidFile))) === '') return;
  throw new Mismatch(`The process in \`${pidFile}\`, after the limit`, 'it to be gone', 'a running process');
}

export const endings: readonly Case[] = [
  {
    id: 'exec.signaled',
    rule: 'Death by a signal is signaled, with 128 + its number.',
    checks: ['Sandbox.exec'],
    async run(t) {
      has('kill -9 $$', await t.exec('kill -9 $$'), { outcome: 'signaled', exitCode: 137, signal: 'SIGKILL' });
      // Only Linux has real-time signals.
      if ((await t.sh('uname')).trim() !== 'Linux') return;
      has('kill -34 $$', await t.exec('kill -34 $$'), { outcome: 'signaled', exitCode: 162, signal: 'SIG34' });
    },
  },
  {
    id: 'exec.timeout-tree',
    rule: 'A timeout returns promptly, with the whole pipeline gone.',
    checks: ['Sandbox.exec'],
    async run(t) {
      const pipeline = `${sleeper('first')} | sh -c 'echo $$ > second; exec cat'`;
      const result = await timeOut(t, 200, 'test -s first && test -s second', (timeoutMs) =>
        t.exec(pipeline, { timeoutMs }),
      );
      has('The result', result, { outcome: 'timedOut', exitCode: 124 });
      for (const name of ['first', 'second']) await ended(t, name);
    },
  },
  {
    id: 'exec.timeout-output',
    rule: 'Output up to a timeout is kept, each stream apart.',
    checks: ['Sandbox.exec'],
    async run(t) {
      const command = 'printf a; printf b >&2; touch began; sleep 60';
      const result = await timeOut(t, 1000, 'test -e began', (timeoutMs) => t.exec(command, { timeoutMs }));
      has('The result', result, { outcome: 'timedOut', exitCode: 124, stdout: 'a', stderr: 'b' });
    },
  },
  {
    id: 'exec.abort',
    rule: 'Aborting gives Aborted with the reason, once all that the command started is gone.',
    checks: ['Sandbox.exec'],
    sees: ['Aborted'],
    async run(t) {
      const controller = new AbortController();
      const running = t.sandbox.exec({
        command: `${sleeper('pid')} & wait`,
        cwd: t.directory,
        signal: controller.signal,
      });
      const child = await t.track('pid');
      controller.abort('enough');
      has('The error', await fails('The command', promptly('An aborted command', running), 'Aborted'), {
        cause: 'enough',
      });
      await t.gone(child);
    },
  },
  {
    id: 'exec.background',
    rule: 'A background job does not hold up its command, and runs on.',
    checks: ['Sandbox.exec'],
    async run(t) {
      const result = await promptly('A command with a background job', t.exec(`${sleeper('pid')} & echo hi`));
      has('The result', result, { outcome: 'exited', exitCode: 0, stdout: 'hi\n' });
      await t.track('pid');
    },
  },
  {
    id: 'exec.background-writes',
    rule: 'A background job can still write once its command has returned.',
    checks: ['Sandbox.exec'],
    async run(t) {
      await t.sh(
        '(until [ -e go ]; do sleep 0.1; done; head -c 3000000 /dev/zero && echo x >&2 && echo wrote > done) &',
      );
      await t.sh('touch go');
      equal('The job’s last word', await t.awaitFile('done'), 'wrote\n');
    },
  },
  {
    id: 'kill.ignores-term',
    rule: 'Kill returns once a process that ignores TERM is gone.',
    checks: ['SandboxProcess.kill'],
    uses: ['Sandbox.spawn'],
    async run(t) {
      const child = await t.spawn('trap "" TERM; echo $$ > pid; for n in $(seq 60); do sleep 1; done');
      const loop = await t.track('pid');
      await must(promptly('kill', child.kill({ graceMs: 200 })));
      await t.gone(loop);
    },
  },
  {
    id: 'kill.term-first',
    rule: 'Kill sends TERM, or the chosen signal, first, and can be repeated.',
    checks: ['SandboxProcess.kill'],
    uses: ['Sandbox.spawn', 'SandboxProcess.wait'],
    async run(t) {
      for (const [killSignal, exitCode] of [
        [undefined, 7],
        ['SIGUSR1', 8],
      ] as const) {
        const child = await t.spawn('trap "exit 7" TERM; trap "exit 8" USR1; echo ready; while :; do sleep 0.1; done');
        await readLines(child.stdout);
        await must(child.kill({ killSignal, graceMs: 8000 }));
        has(`The exit after ${killSignal ?? 'SIGTERM'}`, await must(child.wait()), { outcome: 'exited', exitCode });
        await must(child.kill());
      }
    },
  },
  {
    id: 'kill.tree',
    rule: 'Kill ends children, orphans and those in their own session, and no other command.',
    checks: ['SandboxProcess.kill'],
    uses: ['Sandbox.spawn'],
    tools: ['setsid'],
    async run(t) {
      const child = await t.spawn(`${sleeper('a')} & setsid ${sleeper('b')} & (setsid ${sleeper('c')} &); wait`);
      await t.spawn(sleeper('other'));
      const tree = await Promise.all(['a', 'b', 'c'].map((name) => t.track(name)));
      const other = await t.track('other');
      await must(child.kill());
      await t.gone(...tree);
      await t.alive(other);
    },
  },
  {
    id: 'spawn.abort',
    rule: 'Aborting after spawn has returned ends the tree, and wait gives Aborted.',
    checks: ['Sandbox.spawn'],
    uses: ['SandboxProcess.wait'],
    sees: ['Aborted'],
    async run(t) {
      const controller = new AbortController();
      const child = await t.spawn(`${sleeper('pid')} & wait`, { signal: controller.signal });
      const job = await t.track('pid');
      controller.abort();
      await fails('wait', promptly('wait', child.wait()), 'Aborted');
      await t.gone(job);
    },
  },
  {
    id: 'spawn.timeout',
    rule: 'A spawned process past its limit ends as timed out, and is gone.',
    checks: ['Sandbox.spawn'],
    uses: ['SandboxProcess.wait'],
    async run(t) {
      const exit = await timeOut(t, 200, 'test -s pid', async (timeoutMs) =>
        must((await t.spawn(sleeper('pid'), { timeoutMs })).wait()),
      );
      has('The exit', exit, { outcome: 'timedOut', exitCode: 124 });
      await ended(t, 'pid');
    },
  },
  {
    id: 'spawn.dispose',
    rule: 'Disposing a process kills it.',
    checks: ['SandboxProcess.dispose'],
    uses: ['Sandbox.spawn'],
    async run(t) {
      const child = await t.spawn(sleeper('pid'));
      const job = await t.track('pid');
      await child[Symbol.asyncDispose]();
      await t.gone(job);
    },
  },
];

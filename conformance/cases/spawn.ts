import { setTimeout as delay } from 'node:timers/promises';
import type { Case } from '../case.ts';
import { equal, fails, has, holds, must, promptly, sameBytes } from '../support/assert.ts';
import { allBytes, allText, MiB, noise, readLines } from '../support/streams.ts';

export const spawn: readonly Case[] = [
  {
    id: 'spawn.live-output',
    rule: 'Output arrives while the process runs, each stream apart, and pid is the process’s.',
    checks: ['Sandbox.spawn'],
    async run(t) {
      const child = await t.spawn('echo $$; echo err >&2; sleep 60');
      equal('stdout', await readLines(child.stdout), `${child.pid}\n`);
      equal('stderr', await readLines(child.stderr), 'err\n');
    },
  },
  {
    id: 'spawn.exact-bytes',
    rule: 'Megabytes of every byte value pass through stdin, stdout and stderr unchanged.',
    checks: ['Sandbox.spawn'],
    async run(t) {
      const bytes = noise(3 * MiB);
      const child = await t.spawn('tee copy; cat copy >&2', { stdin: bytes });
      const [stdout, stderr] = await Promise.all([allBytes(child.stdout), allBytes(child.stderr)]);
      sameBytes('stdout', stdout, bytes);
      sameBytes('stderr', stderr, bytes);
    },
  },
  {
    id: 'spawn.stdin',
    rule: 'Standard input stays open, writes arrive in order, and closeStdin comes after them.',
    checks: ['SandboxProcess.write', 'SandboxProcess.closeStdin'],
    uses: ['Sandbox.spawn'],
    async run(t) {
      const child = await t.spawn('cat');
      await must(child.write({ content: 'first\n' }));
      equal('The echo', await readLines(child.stdout), 'first\n');
      const pieces = [noise(MiB), Buffer.from('a'), noise(1000), Buffer.from('b')];
      const calls = [...pieces.map((content) => child.write({ content })), child.closeStdin()];
      const [echoed] = await Promise.all([allBytes(child.stdout), ...calls.map(must)]);
      sameBytes('The echo', echoed, Buffer.concat(pieces));
    },
  },
  {
    id: 'spawn.no-input',
    rule: 'An empty string as stdin gives /dev/null, not an empty pipe, which programs such as rg would search.',
    checks: ['Sandbox.spawn'],
    async run(t) {
      const child = await t.spawn('cat; if [ -c /dev/stdin ]; then echo none; else echo pipe; fi', { stdin: '' });
      equal('stdout', await allText(child.stdout), 'none\n');
    },
  },
  {
    id: 'spawn.late-wait',
    rule: 'Long after the exit, wait gives the same exit twice, and the output is still there.',
    checks: ['SandboxProcess.wait'],
    uses: ['Sandbox.spawn'],
    async run(t) {
      const child = await t.spawn('echo out; echo done > file; exit 3');
      await t.awaitFile('file');
      await delay(500);
      has('The first wait', await must(child.wait()), { outcome: 'exited', exitCode: 3 });
      has('The second wait', await must(child.wait()), { outcome: 'exited', exitCode: 3 });
      equal('stdout', await allText(child.stdout), 'out\n');
    },
  },
  {
    id: 'spawn.abort-wait',
    rule: 'Aborting a wait leaves the process running.',
    checks: ['SandboxProcess.wait'],
    uses: ['Sandbox.spawn'],
    sees: ['Aborted'],
    async run(t) {
      const child = await t.spawn('until [ -e go ]; do sleep 0.1; done; kill -9 $$');
      await fails('wait', child.wait({ signal: AbortSignal.timeout(50) }), 'Aborted');
      await t.sh('touch go');
      has('The exit', await must(child.wait()), { outcome: 'signaled', exitCode: 137 });
    },
  },
  {
    id: 'spawn.unread-output',
    rule: 'Unread output pauses the process, so memory is bounded, and holds up nothing else.',
    checks: ['Sandbox.spawn'],
    uses: ['SandboxProcess.kill'],
    async run(t) {
      const child = await t.spawn('echo > count; echo $$ > pid; while echo >> count; do yes | head -c 1048576; done');
      const writer = await t.track('pid');
      let written = 0;
      for (let before = -1; written !== before; await delay(700)) {
        before = written;
        written = Number(await promptly('Another command', t.sh('wc -l < count')));
        holds('MiB written with nobody reading', written <= 32, 'at most 32', written);
      }
      await t.alive(writer);
      await must(promptly('kill', child.kill()));
      await t.gone(writer);
    },
  },
  {
    id: 'spawn.cancel-output',
    rule: 'Cancelling an output neither blocks nor kills the process.',
    checks: ['Sandbox.spawn'],
    uses: ['SandboxProcess.wait'],
    async run(t) {
      const child = await t.spawn('head -c 8000000 /dev/zero && echo finished >&2');
      await child.stdout.cancel();
      equal('stderr', await promptly('The process', allText(child.stderr)), 'finished\n');
      has('The exit', await must(child.wait()), { exitCode: 0 });
    },
  },
];

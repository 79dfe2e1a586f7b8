import type { Case } from '../case.ts';
import { equal, fails, has, holds, must, promptly, sameBytes } from '../support/assert.ts';
import { freshId } from '../support/context.ts';
import { sleeper } from '../support/inside.ts';
import { allBytes, allText, MiB, readLines } from '../support/streams.ts';

const when = { detach: true };

export const detached: readonly Case[] = [
  {
    id: 'detached.outlives-caller',
    rule: 'Another caller finds a detached process, and kills it with all that it started.',
    checks: ['Sandbox.listProcesses', 'Sandbox.killProcess'],
    uses: ['Sandbox.spawn', 'Sandbox.close', 'Provider.resume'],
    when,
    async run(t) {
      const first = await t.resume(t);
      const { id, pid } = await first.spawn(`${sleeper('pid')} & wait`, { detached: true });
      const attached = await t.spawn('sleep 60');
      const job = await t.track('pid');
      await must(first.sandbox.close());
      const listed = await must(t.sandbox.listProcesses());
      has(
        'Its entry',
        listed.find((one) => one.id === id),
        { pid, exit: undefined },
      );
      equal(
        'The entry of an attached process',
        listed.find((one) => one.id === attached.id),
        undefined,
      );
      await t.alive(job);
      equal('The first kill', await must(t.sandbox.killProcess({ id })), true);
      await t.gone(job);
      equal('The second kill', await must(t.sandbox.killProcess({ id })), false);
    },
  },
  {
    id: 'detached.replay',
    rule: 'Attaching at an offset continues a counter with no gap and no repeat.',
    checks: ['Sandbox.attach'],
    uses: ['Sandbox.spawn', 'Sandbox.close', 'Provider.resume', 'SandboxProcess.wait'],
    when,
    async run(t) {
      const first = await t.resume(t);
      const counter = 'seq 1 5; echo early >&2; until [ -e go ]; do sleep 0.1; done; seq 6 5000; echo late >&2; exit 4';
      const child = await first.spawn(counter, { detached: true });
      const [head, early] = [await readLines(child.stdout), await readLines(child.stderr)];
      await must(first.sandbox.close());
      await t.sh('touch go');
      const offsets = { stdoutOffset: head.length, stderrOffset: early.length };
      const again = await must(t.sandbox.attach({ id: child.id, ...offsets }));
      has('The attached process', again, { pid: child.pid, ...offsets });
      const expected = Array.from({ length: 5000 }, (_, index) => `${index + 1}\n`).join('');
      sameBytes('The counter', Buffer.from(head + (await allText(again.stdout))), Buffer.from(expected));
      equal('stderr', await allText(again.stderr), 'late\n');
      has('The exit', await must(again.wait()), { outcome: 'exited', exitCode: 4 });
    },
  },
  {
    id: 'detached.gap',
    rule: 'With no caller, output never blocks the process, and what is lost shows as an offset.',
    checks: ['Sandbox.attach'],
    uses: ['Sandbox.spawn', 'Sandbox.close', 'Provider.resume'],
    when,
    async run(t) {
      const first = await t.resume(t);
      const total = 40 * MiB;
      const flood = 'until [ -e go ]; do sleep 0.1; done; head -c "$BYTES" /dev/zero; printf end; echo done > done';
      const { id } = await first.spawn(flood, { detached: true, env: { BYTES: String(total - 3) } });
      await must(first.sandbox.close());
      await t.sh('touch go');
      await t.awaitFile('done');
      const again = await must(t.sandbox.attach({ id }));
      await again.stdout.cancel();
      holds('stdoutOffset', again.stdoutOffset > 0, 'a gap', again.stdoutOffset);
      const last = await must(t.sandbox.attach({ id, stdoutOffset: total - MiB }));
      const kept = await allBytes(last.stdout);
      equal('The last bytes', [kept.length, String(kept.subarray(-3))], [MiB, 'end']);
    },
  },
  {
    id: 'detached.finished',
    rule: 'A finished process is listed with its exit, and its output can be read again.',
    checks: ['Sandbox.listProcesses', 'Sandbox.attach'],
    uses: ['Sandbox.spawn', 'SandboxProcess.wait'],
    when,
    async run(t) {
      const child = await t.spawn('echo out; exit 6', { detached: true });
      await must(child.wait());
      const entry = (await must(t.sandbox.listProcesses())).find(({ id }) => id === child.id);
      has('Its listed exit', entry?.exit, { outcome: 'exited', exitCode: 6 });
      equal('stdout', await allText((await must(t.sandbox.attach({ id: child.id }))).stdout), 'out\n');
    },
  },
  {
    id: 'detached.stored',
    rule: 'A detached process waits for no reader, and its output and exit outlast a stop.',
    checks: ['Sandbox.listProcesses', 'Sandbox.attach'],
    uses: ['Sandbox.spawn', 'SandboxProcess.wait', 'Sandbox.stop', 'Provider.resume'],
    when,
    async run(t) {
      const own = await t.create();
      const done = await own.spawn(`head -c ${3 * MiB} /dev/zero; echo last >&2; exit 6`, { detached: true });
      await must(promptly('A process whose output nobody reads', done.wait()));
      const cutShort = await own.spawn('echo up; exec sleep 60', { detached: true });
      await readLines(cutShort.stdout);
      await must(own.sandbox.stop());
      const { sandbox } = await t.resume(own);
      const listed = (await must(sandbox.listProcesses())).map(({ id, exit }) => [id, exit?.exitCode]);
      equal('The list', listed, [
        [done.id, 6],
        [cutShort.id, 143],
      ]);
      const again = await must(sandbox.attach({ id: done.id }));
      equal('The outputs', [(await allBytes(again.stdout)).length, await allText(again.stderr)], [3 * MiB, 'last\n']);
      has('The exit', await must(again.wait()), { outcome: 'exited', exitCode: 6 });
    },
  },
  {
    id: 'detached.unknown-id',
    rule: 'An unknown id cannot be attached to, and kills nothing.',
    checks: ['Sandbox.attach', 'Sandbox.killProcess'],
    sees: ['NotFound'],
    when,
    async run(t) {
      await fails('attach', t.sandbox.attach({ id: freshId() }), 'NotFound');
      equal('killProcess', await must(t.sandbox.killProcess({ id: freshId() })), false);
    },
  },
  {
    id: 'detached.stop',
    rule: 'Disposing leaves a detached process running, and stop and destroy end it.',
    checks: ['SandboxProcess.dispose', 'Sandbox.stop', 'Sandbox.destroy'],
    uses: ['Sandbox.spawn', 'Provider.resume'],
    when,
    async run(t) {
      for (const ending of ['stop', 'destroy'] as const) {
        const own = await t.create();
        const child = await own.spawn(sleeper('pid'), { detached: true });
        const job = await own.track('pid');
        await child[Symbol.asyncDispose]();
        await own.alive(job);
        await must(own.sandbox[ending]());
        await (ending === 'stop' ? await t.resume(own) : await t.create({ id: own.sandbox.id })).gone(job);
      }
    },
  },
];

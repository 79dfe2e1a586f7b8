import type { Case } from '../case.ts';
import { equal, eventually, fails, has, holds, must, promptly } from '../support/assert.ts';
import { freshId } from '../support/context.ts';
import { sleeper } from '../support/inside.ts';

export const lifecycle: readonly Case[] = [
  {
    id: 'lifecycle.resume',
    rule: 'Resuming keeps the id, the root and the files.',
    checks: ['Provider.resume'],
    async run(t) {
      const first = await t.create();
      await first.sh('echo kept > file');
      const second = await t.resume(first);
      has('The resumed sandbox', second.sandbox, { id: first.sandbox.id, root: first.sandbox.root });
      await second.prints('cat file', 'kept\n');
      await first.prints('cat file', 'kept\n');
    },
  },
  {
    id: 'lifecycle.unknown-id',
    rule: 'Resuming an unknown id is NotFound, also when it is the start of a known one.',
    checks: ['Provider.resume'],
    sees: ['NotFound'],
    async run(t) {
      await fails('An unknown id', t.provider.resume({ id: freshId() }), 'NotFound');
      await fails('Part of an id', t.provider.resume({ id: t.sandbox.id.slice(0, -1) }), 'NotFound');
    },
  },
  {
    id: 'lifecycle.by-id',
    rule: 'The provider lists, stops and destroys sandboxes by id.',
    checks: ['Provider.list', 'Provider.stop', 'Provider.destroy'],
    uses: ['Provider.resume'],
    sees: ['NotFound'],
    async run(t) {
      const own = await t.create();
      const { id } = own.sandbox;
      await own.sh(`${sleeper('pid')} &`);
      const job = await own.track('pid');
      const ids = (await must(t.provider.list()))
        .map((summary) => summary.id)
        .filter((one) => /^conformance-/.test(one));
      equal('The order of the list', ids, ids.toSorted());
      equal('Its status', await t.statusOf(id), 'running');
      await must(t.provider.stop({ id }));
      equal('Its status after stop', await t.statusOf(id), 'stopped');
      await (await t.resume(own)).gone(job);
      await must(t.provider.destroy({ id }));
      equal('Its status after destroy', await t.statusOf(id), undefined);
      await fails('Stopping an unknown id', t.provider.stop({ id }), 'NotFound');
      await fails('Destroying an unknown id', t.provider.destroy({ id }), 'NotFound');
    },
  },
  {
    id: 'lifecycle.stop',
    rule: 'Stop ends this sandbox’s processes and no other’s, keeps the files, and can be repeated.',
    checks: ['Sandbox.stop'],
    uses: ['Provider.resume'],
    sees: ['Closed'],
    async run(t) {
      const own = await t.create();
      await own.sh(`echo kept > file; ${sleeper('pid')} &`);
      await t.sh(`${sleeper('pid')} &`);
      const [job, neighbour] = await Promise.all([own.track('pid'), t.track('pid')]);
      await must(own.sandbox.stop());
      await must(own.sandbox.stop());
      await fails('A command after stop', own.sandbox.exec({ command: 'true' }), 'Closed');
      const resumed = await t.resume(own);
      await resumed.gone(job);
      await resumed.prints('cat file', 'kept\n');
      await t.alive(neighbour);
    },
  },
  {
    id: 'lifecycle.stop-setsid',
    rule: 'Stop ends an orphan in its own process session that another handle started.',
    checks: ['Sandbox.stop'],
    uses: ['Provider.resume'],
    tools: ['setsid'],
    async run(t) {
      const own = await t.create();
      await own.sh(`setsid ${sleeper('pid')} > /dev/null 2>&1 &`);
      const job = await own.track('pid');
      await must((await t.resume(own)).sandbox.stop());
      await (await t.resume(own)).gone(job);
    },
  },
  {
    id: 'lifecycle.stop-during-exec',
    rule: 'A command that stop cuts short ends promptly, and never as a success.',
    checks: ['Sandbox.stop'],
    async run(t) {
      const own = await t.create();
      const running = own.sandbox.exec({ command: sleeper('pid') });
      await own.track('pid');
      await must(own.sandbox.stop());
      const result = await promptly('The command', running);
      holds('The command', result.isErr() || result.value.exitCode > 128, 'an error or a signal', result);
    },
  },
  {
    id: 'lifecycle.destroy',
    rule: 'Destroy ends the processes, removes the files, frees the id, and can be repeated.',
    checks: ['Sandbox.destroy'],
    uses: ['Provider.resume'],
    sees: ['Closed', 'NotFound'],
    async run(t) {
      const own = await t.create();
      const { id } = own.sandbox;
      await own.sh(`touch file; ${sleeper('pid')} &`);
      const job = await own.track('pid');
      await must(own.sandbox.destroy());
      await must(own.sandbox.destroy());
      await fails('A command after destroy', own.sandbox.exec({ command: 'true' }), 'Closed');
      await fails('Resuming it', t.provider.resume({ id }), 'NotFound');
      const successor = await t.create({ id });
      await successor.lacks('A new sandbox with its id', 'file');
      await successor.gone(job);
    },
  },
  {
    id: 'lifecycle.close',
    rule: 'Close ends the handle’s attached processes, and nothing else.',
    checks: ['Sandbox.close'],
    uses: ['Provider.resume', 'Sandbox.spawn'],
    sees: ['Closed'],
    async run(t) {
      const second = await t.resume(t);
      await second.spawn(sleeper('attached'));
      await second.sh(`${sleeper('background')} &`);
      const [attached, background] = await Promise.all([t.track('attached'), t.track('background')]);
      await must(second.sandbox.close());
      await fails('A command after close', second.sandbox.exec({ command: 'true' }), 'Closed');
      await eventually(() => t.gone(attached));
      await t.alive(background);
    },
  },
  {
    id: 'lifecycle.dispose',
    rule: 'Disposing destroys a sandbox that the handle created, and only lets go of a resumed one.',
    checks: ['Sandbox.dispose'],
    uses: ['Provider.resume'],
    sees: ['NotFound'],
    async run(t) {
      const own = await t.create();
      await own.sh('echo kept > file');
      await (await t.resume(own)).sandbox[Symbol.asyncDispose]();
      await own.prints('cat file', 'kept\n');
      await own.sandbox[Symbol.asyncDispose]();
      await fails('Resuming it', t.provider.resume({ id: own.sandbox.id }), 'NotFound');
    },
  },
];

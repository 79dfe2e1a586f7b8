import type { Template } from '../../core/index.ts';
import type { Case } from '../case.ts';
import { equal, fails, has, holds, must, promptly } from '../support/assert.ts';
import { freshId } from '../support/context.ts';
import { removeLater } from './snapshots.ts';

export const creation: readonly Case[] = [
  {
    id: 'create.identity',
    rule: 'A sandbox has the id it was given, its provider’s name and files of its own.',
    checks: ['Provider.create'],
    async run(t) {
      const id = `A_${freshId()}`.padEnd(63, 'x');
      const [named, unnamed] = await Promise.all([t.create({ id }), t.create({ id: undefined })]);
      has('The sandbox', named.sandbox, { id, provider: t.provider.name });
      holds('A default id', /^[a-z0-9][\w-]{0,62}$/i.test(unnamed.sandbox.id), 'a valid id', unnamed.sandbox.id);
      await named.sh('touch mine');
      await unnamed.lacks('Another sandbox', 'mine');
    },
  },
  {
    id: 'create.duplicate-id',
    rule: 'Of two creates with one id, one fails with AlreadyExists and leaves the other whole.',
    checks: ['Provider.create'],
    sees: ['AlreadyExists'],
    async run(t) {
      const id = freshId();
      const results = await Promise.all([t.provider.create({ id }), t.provider.create({ id })]);
      const outcomes = results.map((result) => (result.isOk() ? 'created' : result.error.code));
      equal('Two creates at once', outcomes.sort(), ['AlreadyExists', 'created']);
      await fails('A later create', t.provider.create({ id }), 'AlreadyExists');
      for (const result of results) {
        if (result.isOk()) has('The winner', await must(result.value.exec({ command: 'touch x' })), { exitCode: 0 });
      }
    },
  },
  {
    id: 'create.invalid-id',
    rule: 'A malformed id is InvalidInput.',
    checks: ['Provider.create'],
    sees: ['InvalidInput'],
    async run(t) {
      for (const id of ['', '-a', '_a', 'a/b', '..', 'a b', 'é', 'a\n', 'a'.repeat(64)]) {
        await fails(`The id ${JSON.stringify(id)}`, t.provider.create({ id }), 'InvalidInput');
      }
    },
  },
  {
    id: 'create.template',
    rule: 'A template has run by the time create returns, and does not run again on resume.',
    checks: ['Provider.create'],
    uses: ['Provider.resume'],
    async run(t) {
      const own = await t.create({
        template: { prepare: ({ sandbox }) => sandbox.exec({ command: 'echo ran >> log' }) },
      });
      await own.prints('cat log', 'ran\n');
      await (await t.resume(own)).prints('cat log', 'ran\n');
    },
  },
  {
    id: 'create.template-env',
    rule: 'A template’s `env` is its alone, and nothing of one create’s `env` reaches another through a template.',
    checks: ['Provider.create'],
    async run(t) {
      const name = freshId();
      if (t.sandbox.capabilities.snapshots) removeLater(t, name);
      const prepare: Template['prepare'] = ({ sandbox }) => sandbox.exec({ command: 'echo "$OWN.$TENANT" > seen' });
      const template = { name, identity: name, prepare };
      const [first, second, third] = await Promise.all([
        t.create({ env: { TENANT: 'first' }, template }),
        t.create({ env: { TENANT: 'second' }, template }),
        t.create({ env: { TENANT: 'third' }, template: { ...template, env: { OWN: 'own' } } }),
      ]);
      const { snapshots } = t.sandbox.capabilities;
      await first.prints('cat seen', snapshots ? '.\n' : '.first\n');
      await second.prints('cat seen', snapshots ? '.\n' : '.second\n');
      await third.prints('cat seen; echo "$OWN.$TENANT"', 'own.\n.third\n');
    },
  },
  {
    id: 'create.preparing',
    rule: 'Until its template has finished, a sandbox is listed as preparing, and resuming it is Unavailable.',
    checks: ['Provider.resume', 'Provider.list'],
    sees: ['Unavailable'],
    async run(t) {
      const id = freshId();
      const [began, release] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
      const prepare = (): Promise<void> => {
        began.resolve();
        return release.promise;
      };
      const creating = t.create({ id, template: { prepare } });
      try {
        await Promise.race([began.promise, creating]);
        const error = await fails('Resuming it', t.provider.resume({ id }), 'Unavailable');
        has('The error', error, { retryable: true });
        equal('Its status', await t.statusOf(id), 'preparing');
      } finally {
        release.resolve();
        await creating;
      }
    },
  },
  {
    id: 'create.failed-template',
    rule: 'A template that fails gives TemplateFailed with its cause, and leaves nothing.',
    checks: ['Provider.create'],
    uses: ['Provider.resume'],
    sees: ['NotFound', 'TemplateFailed'],
    async run(t) {
      const id = freshId();
      const cause = new Error('no compiler');
      const throwing = t.provider.create({
        id,
        template: {
          prepare: async ({ sandbox }) => {
            await must(sandbox.exec({ command: 'touch left' }));
            throw cause;
          },
        },
      });
      has('The error', await fails('A template that throws', throwing, 'TemplateFailed'), { cause });
      await fails('Resuming it', t.provider.resume({ id }), 'NotFound');
      const erring = t.provider.create({ id, template: { prepare: ({ sandbox }) => sandbox.exec({}) } });
      await fails('A template that gives an Err', erring, 'TemplateFailed');
      await (await t.create({ id })).lacks('A new sandbox with its id', 'left');
    },
  },
  {
    id: 'create.aborted',
    rule: 'A create that is aborted, before or midway, leaves nothing.',
    checks: ['Provider.create'],
    uses: ['Provider.resume'],
    sees: ['Aborted', 'NotFound'],
    async run(t) {
      const id = freshId();
      await fails('Aborted before', t.provider.create({ id, signal: AbortSignal.abort() }), 'Aborted');
      const controller = new AbortController();
      const creating = t.provider.create({
        id,
        signal: controller.signal,
        template: {
          prepare: async ({ sandbox }) => {
            await must(sandbox.exec({ command: 'touch left' }));
            controller.abort();
            await sandbox.exec({ command: 'sleep 60' });
          },
        },
      });
      await fails('Aborted midway', promptly('An aborted create', creating), 'Aborted');
      await fails('Resuming it', t.provider.resume({ id }), 'NotFound');
      await (await t.create({ id })).lacks('A new sandbox with its id', 'left');
    },
  },
  {
    id: 'create.late-abort',
    rule: 'Aborting the signal of a create that has returned changes nothing.',
    checks: ['Provider.create'],
    async run(t) {
      const controller = new AbortController();
      const own = await t.create({ signal: controller.signal });
      controller.abort();
      await own.prints('sleep 0.2; echo working', 'working\n');
    },
  },
];

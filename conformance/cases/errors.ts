import type { Case } from '../case.ts';
import { fails, has, holds, must, promptly } from '../support/assert.ts';
import { freshId } from '../support/context.ts';
import { sleeper } from '../support/inside.ts';

export const errors: readonly Case[] = [
  {
    id: 'errors.shape',
    rule: 'An error has a code, its operation, whether to retry, and a message that names the path.',
    checks: ['Sandbox.readFile'],
    sees: ['NotFound'],
    async run(t) {
      const error = await fails('A missing file', t.sandbox.readFile({ path: t.path('missing') }), 'NotFound');
      has('The error', error, { operation: 'readFile', retryable: false });
      holds('The message', error.message.includes(t.path('missing')), 'the path', error.message);
    },
  },
  {
    id: 'errors.invalid-input',
    rule: 'Bad input is InvalidInput, and the message names the field.',
    checks: ['Sandbox.exec', 'Sandbox.readFile'],
    sees: ['InvalidInput'],
    async run(t) {
      const calls = [
        ['command', t.sandbox.exec({})],
        ['argv', t.sandbox.exec({ command: 'true', argv: ['true'] })],
        ['timeoutMs', t.sandbox.exec({ command: 'true', timeoutMs: -1 })],
        ['env', t.sandbox.exec({ command: 'true', env: { 'A=B': 'c' } })],
        ['path', t.sandbox.readFile({ path: 'a\0b' })],
        ['offset', t.sandbox.readFile({ path: 'a', offset: -1 })],
      ] as const;
      for (const [field, call] of calls) {
        const { message } = await fails(`A bad ${field}`, call, 'InvalidInput');
        holds('The message', message.includes(field), `it to name ${field}`, message);
      }
    },
  },
  {
    id: 'errors.already-aborted',
    rule: 'A call whose signal has fired is Aborted, and does nothing.',
    checks: ['Sandbox.exec', 'Sandbox.spawn', 'Sandbox.writeFile'],
    sees: ['Aborted'],
    async run(t) {
      const signal = AbortSignal.abort();
      const input = { command: 'touch ran', cwd: t.directory, signal };
      await fails('exec', t.sandbox.exec(input), 'Aborted');
      await fails('spawn', t.sandbox.spawn(input), 'Aborted');
      await fails('writeFile', t.sandbox.writeFile({ path: t.path('written'), content: 'x', signal }), 'Aborted');
      await t.prints('ls -A', '');
    },
  },
  {
    id: 'errors.broken-source',
    rule: 'A write whose source throws is Failed, and the message gives the source’s.',
    checks: ['Sandbox.writeFile'],
    sees: ['Failed'],
    async run(t) {
      const content = new ReadableStream<Uint8Array>({
        pull: (stream) => stream.error(new Error('The source broke.')),
      });
      const { message } = await fails('The write', t.sandbox.writeFile({ path: t.path('file'), content }), 'Failed');
      holds('The message', message.includes('The source broke'), 'the source’s message', message);
    },
  },
  {
    id: 'errors.declined',
    rule: 'With no resolver to ask, an escalated command is Declined, and does not run.',
    checks: ['Sandbox.exec', 'Sandbox.spawn'],
    sees: ['Declined'],
    async run(t) {
      const input = { command: 'touch ran', cwd: t.directory, escalate: true };
      await fails('An escalated exec', t.sandbox.exec(input), 'Declined');
      await fails('An escalated spawn', t.sandbox.spawn(input), 'Declined');
      await t.lacks('After a declined command', 'ran');
    },
  },
  {
    id: 'errors.authentication',
    rule: 'Refused credentials are Authentication, which is not worth retrying.',
    checks: ['Provider.create'],
    sees: ['Authentication'],
    async run(t) {
      const creating = (await t.unauthorized()).create({ id: freshId() });
      has('The error', await fails('A create with refused credentials', creating, 'Authentication'), {
        retryable: false,
      });
    },
  },
  {
    id: 'errors.connection-lost',
    rule: 'A command whose connection breaks for good is ConnectionLost: it neither hangs nor gives an exit code.',
    checks: ['Sandbox.exec'],
    uses: ['Provider.resume'],
    sees: ['ConnectionLost'],
    async run(t) {
      const { provider, sever } = await t.severable();
      const sandbox = await must(provider.resume({ id: t.sandbox.id }));
      const running = sandbox.exec({ command: sleeper('pid'), cwd: t.directory });
      await t.track('pid');
      await sever();
      await fails('The command', promptly('A command with no connection', running), 'ConnectionLost');
    },
  },
];

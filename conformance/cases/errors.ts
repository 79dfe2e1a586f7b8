import type { Case } from '../case.ts';
import { fails, has, holds } from '../support/assert.ts';

export const errors: readonly Case[] = [
  {
    id: 'errors.shape',
    rule: 'An error has a code, its operation, whether to retry, and a message that names the path.',
    checks: ['Sandbox.readFile'],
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
    async run(t) {
      const signal = AbortSignal.abort();
      const input = { command: 'touch ran', cwd: t.directory, signal };
      await fails('exec', t.sandbox.exec(input), 'Aborted');
      await fails('spawn', t.sandbox.spawn(input), 'Aborted');
      await fails('writeFile', t.sandbox.writeFile({ path: t.path('written'), content: 'x', signal }), 'Aborted');
      await t.prints('ls -A', '');
    },
  },
];

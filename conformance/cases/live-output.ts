import { setTimeout as delay } from 'node:timers/promises';
import type { OutputChunk } from '../../core/index.ts';
import type { Case } from '../case.ts';
import { equal, fails, has, promptly, sameBytes } from '../support/assert.ts';

export const liveOutput: readonly Case[] = [
  {
    id: 'exec.on-output',
    rule: '`onOutput` hears each output while the command runs, in whole characters, and the result is the same.',
    checks: ['Sandbox.exec'],
    async run(t) {
      const heard = { stdout: '', stderr: '' };
      const onOutput = async ({ stream, text }: OutputChunk): Promise<void> => {
        heard[stream] += text;
        if (text === 'a') await t.sh('touch go');
      };
      const script = String.raw`printf 'a\342\202'; until [ -e go ]; do sleep 0.1; done; printf '\254\342'; echo b >&2; exit 3`;
      const result = await promptly('A command that waits for its listener', t.exec(script, { onOutput }));
      equal('What was heard', heard, { stdout: 'a€\uFFFD', stderr: 'b\n' });
      has('The result', result, { exitCode: 3, ...heard });
    },
  },
  {
    id: 'exec.on-output-slow',
    rule: 'A slow `onOutput` misses nothing, also past the cap.',
    checks: ['Sandbox.exec'],
    async run(t) {
      let heard = '';
      const onOutput = async ({ text }: OutputChunk): Promise<void> => {
        if (heard === '') await delay(300);
        heard += text;
      };
      has('The result', await t.exec('yes é€ | head -n 400000', { onOutput, maxOutputBytes: 10 }), { truncated: true });
      sameBytes('What was heard', Buffer.from(heard), Buffer.from('é€\n'.repeat(400_000)));
    },
  },
  {
    id: 'exec.on-output-throws',
    rule: 'An `onOutput` that throws ends the command, and is the cause of the error.',
    checks: ['Sandbox.exec'],
    sees: ['Failed'],
    async run(t) {
      const cause = new Error('Full.');
      const onOutput = (): never => {
        throw cause;
      };
      const running = t.sandbox.exec({ command: 'echo a; sleep 300', onOutput });
      has('The error', await promptly('The call', fails('The call', running, 'Failed')), { cause });
    },
  },
];

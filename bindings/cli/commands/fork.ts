import { forkKept, unwrap } from '../../../core/command-kit.ts';
import { answer } from '../answer.ts';
import type { Command } from '../command.ts';
import { catchInterrupts, progress } from '../terminal.ts';

export const fork: Command = {
  name: 'fork',
  usage: '<id> [flags]',
  summary: 'Copy a sandbox with its work and dependencies, and print the id of the copy.',
  flags: ['id'],
  operands: { least: 1, most: 1 },

  async run(args, provider) {
    const [from = ''] = args.operands;
    progress('Copying the sandbox');
    await using sandbox = await unwrap(provider.resume({ id: from }));
    const id = await unwrap(forkKept(sandbox, args.value('id'), catchInterrupts().signal));
    await answer(args, { id, from: sandbox.id }, `${id}\n`);
    return 0;
  },
};

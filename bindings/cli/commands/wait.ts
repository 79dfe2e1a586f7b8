import { programOf, unwrap, waitForProgram } from '../../../core/command-kit.ts';
import { tellEnded } from '../attached.ts';
import type { Command } from '../command.ts';
import { printJson } from '../terminal.ts';

export const wait: Command = {
  name: 'wait',
  usage: '<id> [flags]',
  summary: 'Wait for the program that `start` left running, and exit with its code.',
  flags: [],
  operands: { least: 1, most: 1 },

  async run(args, provider) {
    const [id = ''] = args.operands;
    await using sandbox = await unwrap(provider.resume({ id }));
    const program = await unwrap(programOf(sandbox));
    // The `start` that left this in the background can go now.
    if (process.connected) process.disconnect();
    const exit = await unwrap(waitForProgram(sandbox, program));
    if (args.has('json')) await unwrap(printJson({ id, ...exit }));
    return tellEnded(args, id, exit);
  },
};

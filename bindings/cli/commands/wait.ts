import { unwrap, waitWithPorts } from '../../../core/command-kit.ts';
import { tellEnded } from '../attached.ts';
import type { Command } from '../command.ts';
import { programPlanFrom } from '../plan.ts';
import { printJson, tell } from '../terminal.ts';

export const wait: Command = {
  name: 'wait',
  usage: '<id> [flags]',
  summary: 'Wait for the program that `start` left running, and exit with its code.',
  flags: ['port', 'forward'],
  operands: { least: 1, most: 1 },

  async run(args, provider) {
    const [id = ''] = args.operands;
    const exit = await unwrap(waitWithPorts(provider, id, programPlanFrom(args).entries, tell));
    if (args.has('json')) await unwrap(printJson({ id, ...exit }));
    return tellEnded(args, id, exit);
  },
};

import { unwrap, allow as widen } from '../../../core/command-kit.ts';
import { answer, listed } from '../answer.ts';
import type { Command } from '../command.ts';
import { usageError } from '../flags.ts';

export const allow: Command = {
  name: 'allow',
  usage: '<id> <host|range>... [flags]',
  summary: 'Let a sandbox reach more hosts or addresses, while it runs.',
  flags: [],
  operands: { least: 1, most: Number.POSITIVE_INFINITY },

  async run(args, provider) {
    const [id = '', ...targets] = args.operands;
    if (targets.length === 0) throw usageError('Name a host after the id, as in `sandbay allow box docs.example.com`.');
    const policy = await unwrap(widen(provider, id, targets));
    await answer(args, { id, policy }, `Sandbox ${id} now admits ${listed(targets, 12)}.\n`);
    return 0;
  },
};

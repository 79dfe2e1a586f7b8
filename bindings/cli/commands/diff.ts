import { unwrap } from '../../../core/errors/result.ts';
import { deliverSession } from '../../../core/run/checkouts.ts';
import type { Command } from '../command.ts';
import { patchOutput } from '../patch-output.ts';
import { progress } from '../terminal.ts';

export const diff: Command = {
  name: 'diff',
  usage: '<id> [session] [flags]',
  summary: 'Print the patch of a sandbox’s checkout. Name the session if it has several.',
  flags: ['out'],
  operands: { least: 1, most: 2 },

  async run(args, provider) {
    const [id = '', sessionId] = args.operands;
    const output = await patchOutput(args);
    progress('Taking the patch');
    const sandbox = await unwrap(provider.resume({ id }));
    await unwrap(deliverSession(sandbox, sessionId, (patch) => unwrap(output(patch, { id }))));
    return 0;
  },
};

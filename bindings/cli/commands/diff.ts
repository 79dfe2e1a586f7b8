import { diff as deliver, unwrap } from '../../../core/command-kit.ts';
import { tellHowToApply } from '../apply-hint.ts';
import type { Command } from '../command.ts';
import { tellFindings } from '../findings.ts';
import { patchOutput } from '../patch-output.ts';
import { progress, tell } from '../terminal.ts';

export const diff: Command = {
  name: 'diff',
  usage: '<id> [session] [flags]',
  summary:
    'Print the patch of a sandbox’s checkout, also once the sandbox is gone. Name the session if it has several.',
  flags: ['out', 'all'],
  operands: { least: 1, most: 2 },
  idKind: () => 'work',

  async run(args, provider) {
    const [id = '', ...session] = args.operands;
    const output = await patchOutput(args);
    progress('Taking the patch');
    const wanted = { id, sessionId: session[0], all: args.has('all') };
    const { findings, saved } = await unwrap(deliver(provider, wanted, (patch) => unwrap(output.write(patch, { id }))));
    if (saved?.id === id)
      tell(`Sandbox ${id} is gone. This patch was saved at ${new Date(saved.savedAt).toISOString()}.`);
    tellFindings(args, [id, ...session], findings);
    if (output.patchBytes > 0) await tellHowToApply(args, args.operands);
    return 0;
  },
};

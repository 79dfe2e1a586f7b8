import { isatty } from 'node:tty';
import { diff as deliver, diffStat, SandboxError, unwrap } from '../../../core/command-kit.ts';
import { answer } from '../answer.ts';
import { tellHowToApply } from '../apply-hint.ts';
import type { Command } from '../command.ts';
import { tellFindings } from '../findings.ts';
import { page, wantsColour } from '../pager.ts';
import { patchOutput } from '../patch-output.ts';
import { statView, viewOf } from '../patch-view.ts';
import { progress, tell } from '../terminal.ts';

export const diff: Command = {
  name: 'diff',
  usage: '<id> [session] [flags]',
  summary:
    'Print the patch of a sandbox’s checkout, also once the sandbox is gone. Name the session if it has several.',
  flags: ['out', 'all', 'stat'],
  operands: { least: 1, most: 2 },
  idKind: () => 'work',

  async run(args, provider) {
    const [id = '', ...session] = args.operands;
    const wanted = { id, sessionId: session[0], all: args.has('all') };
    args.refuseBoth('stat', 'out');
    const output = await patchOutput(args);
    const onTerminal = isatty(1) && !args.has('json') && !args.has('out');
    const coloured = onTerminal && (await wantsColour());
    progress('Taking the patch');
    if (args.has('stat')) {
      const files = await unwrap(diffStat(provider, wanted));
      if (onTerminal) await page([statView(files, coloured)]);
      else await answer(args, { id, files }, statView(files, false));
      return 0;
    }

    let hasLeft = false;
    const delivered = await deliver(provider, wanted, async (patch) => {
      if (!onTerminal) return unwrap(output.write(patch, { id }));
      hasLeft = !(await page(viewOf(patch, coloured)));
      // The patch then stays unread.
      if (hasLeft) throw new SandboxError('Aborted', 'The pager was closed.');
    });
    if (hasLeft) return 0;
    if (delivered.isErr()) throw delivered.error;
    const { findings, saved } = delivered.value;
    if (saved?.id === id)
      tell(`Sandbox ${id} is gone. This patch was saved at ${new Date(saved.savedAt).toISOString()}.`);
    tellFindings(args, [id, ...session], findings);
    if (output.patchBytes > 0) await tellHowToApply(args, args.operands);
    return 0;
  },
};

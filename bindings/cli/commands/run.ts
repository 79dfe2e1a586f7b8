import { createWorkspace } from '../../../core/index.ts';
import { runForPatch } from '../../../core/run/run-for-patch.ts';
import { accessFlags, accessFrom, blameAccess } from '../access.ts';
import { tellBlocked } from '../blocked.ts';
import type { Command } from '../command.ts';
import { parseEnv, parseTimeout, usageError } from '../flags.ts';
import { patchOutput } from '../patch-output.ts';
import { keptNotice } from '../report.ts';
import { sourceFrom } from '../source.ts';
import { catchInterrupts, input, progress, tell } from '../terminal.ts';

const labels = {
  create: 'Creating the sandbox',
  checkout: 'Checking out the repository',
  command: undefined,
  patch: 'Taking the patch',
  cleanUp: 'Cleaning up',
};

const flagByField: Readonly<Record<string, string>> = { id: '--id', ref: '--ref', path: '--repo', url: '--repo' };

export const run: Command = {
  name: 'run',
  usage: '[flags] -- <program> [arguments...]',
  summary: 'Run a program in a fresh checkout. Its output goes to stderr, and its patch to stdout.',
  flags: ['repo', 'ref', 'dirty', 'include', 'lfs-pointers', 'out', 'id', 'keep', 'env', ...accessFlags, 'timeout'],
  operands: { least: 0, most: 0 },
  takesProgram: true,

  async run(args, provider) {
    const env = parseEnv(args.all('env'));
    const access = accessFrom(args);
    const timeoutMs = parseTimeout(args.value('timeout'));
    const source = sourceFrom(args);
    const output = await patchOutput(args);
    const keep = args.has('keep');
    let holdsWork: string | undefined;
    const interrupts = catchInterrupts(() => holdsWork && tell(keptNotice(args, holdsWork)));
    const { stderr } = process;

    const result = await runForPatch({
      provider,
      workspace: createWorkspace({ source }),
      id: args.value('id'),
      env,
      access,
      keep,
      command: { argv: args.argv, timeoutMs, stdin: input(), stdout: stderr, stderr, interrupt: interrupts.signal },
      onStep: (step, id) => {
        holdsWork = id;
        progress(labels[step]);
      },
      onDenials: tellBlocked,
      save: (patch, finished) => output(patch, { ...finished, kept: keep }),
    });

    if (result.isErr()) {
      const { code, details, message } = result.error;
      if (interrupts.exitCode && details.kept === undefined) return interrupts.exitCode;
      const flag = code === 'InvalidInput' && details.kept === undefined && flagByField[details.field ?? ''];
      throw flag ? usageError(`${flag} is not usable. ${message}`) : blameAccess(result.error, args);
    }
    if (result.value.outcome === 'timedOut')
      tell(`Timed out (--timeout ${args.value('timeout')}). The patch is saved.`);
    if (keep) tell(keptNotice(args, result.value.id));
    return interrupts.exitCode ?? result.value.exitCode;
  },
};

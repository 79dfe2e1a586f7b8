import { lastOf, runForPatch } from '../../../core/command-kit.ts';
import { tellHowToApply } from '../apply-hint.ts';
import { blockedTeller } from '../blocked.ts';
import type { Command } from '../command.ts';
import { tellFindings } from '../findings.ts';
import { tellIfOutOfMemory } from '../limits.ts';
import { patchOutput } from '../patch-output.ts';
import { agentFlags, blame, checkProgram, newSandboxFlags, planFrom, tellLeftOut } from '../plan.ts';
import { choosePlace } from '../providers.ts';
import { keptNotice } from '../report.ts';
import { setupOnStderr } from '../setup.ts';
import { catchInterrupts, input, programOutput, progress, tell } from '../terminal.ts';

const labels = {
  create: 'Creating the sandbox',
  checkout: 'Checking out the repository',
  command: undefined,
  patch: 'Taking the patch',
  cleanUp: 'Cleaning up',
};

export const run: Command = {
  name: 'run',
  usage: '[flags] (--agent <name> -- <prompt> | -- <program> [arguments...])',
  summary: 'Run a program in a fresh checkout. Its output goes to stderr, and its patch to stdout.',
  flags: [...agentFlags, ...newSandboxFlags, 'env', 'secret', 'port', 'forward', 'timeout', 'out', 'id', 'keep'],
  takesProgram: true,

  async run(args) {
    const plan = await planFrom(args, true);
    await checkProgram(args, plan, 'unattended');
    const { provider } = choosePlace(args, plan);
    const output = await patchOutput(args);
    await tellLeftOut(plan);
    const keep = args.has('keep');
    let holdsWork: string | undefined;
    const interrupts = catchInterrupts(() => holdsWork && tell(keptNotice(args, holdsWork)));
    const stderr = programOutput(process.stderr);

    const result = await runForPatch({
      provider,
      plan,
      id: args.value('id'),
      keep,
      command: { argv: args.argv, stdin: input(), stdout: stderr, stderr, interrupt: interrupts.signal },
      ...setupOnStderr,
      onStep: (step, id) => {
        holdsWork = id;
        progress(labels[step]);
      },
      onBlocked: blockedTeller(args),
      onNotice: tell,
      deliver: output.write,
    });

    if (result.isErr()) {
      if (interrupts.exitCode && result.error.details.kept === undefined) return interrupts.exitCode;
      throw blame(result.error, plan);
    }
    const { id, outcome, kept, findings, problem } = result.value;
    const limit = outcome === 'timedOut' && lastOf(plan.entries, 'timeout');
    if (limit) tell(`Timed out (${limit.label} ${limit.text}). The patch is saved.`);
    tellIfOutOfMemory(result.value);
    tellFindings(args, [id], findings);
    if (problem) tell(problem.message);
    if (kept) tell(keptNotice(args, id, findings.stranded.length > 0));
    if (output.patchBytes > 0) await tellHowToApply(args, [id], true);
    return interrupts.exitCode ?? result.value.exitCode;
  },
};

import { Writable } from 'node:stream';
import { CappedOutput, limits, noteChange, runInForeground, unwrap, whileWatching } from '../../../core/command-kit.ts';
import { blockedTeller } from '../blocked.ts';
import type { Command } from '../command.ts';
import { reenter } from '../kept.ts';
import { tellIfOutOfMemory } from '../limits.ts';
import { programPlanFrom } from '../plan.ts';
import { catchInterrupts, input, printJson, programOutput, progress, tell } from '../terminal.ts';

const into = (output: CappedOutput): Writable =>
  new Writable({
    write(chunk, _encoding, done) {
      output.add(chunk);
      done();
    },
  });

export const exec: Command = {
  name: 'exec',
  usage: '<id> [flags] -- <program> [arguments...]',
  summary: 'Run a program in a kept sandbox: in its checkout, if it has just one.',
  flags: ['env', 'secret', 'timeout'],
  operands: { least: 1, most: 1 },
  takesProgram: true,

  async run(args, provider) {
    const [id = ''] = args.operands;
    const plan = programPlanFrom(args);
    progress('Opening the sandbox');
    const sandbox = await unwrap(provider.resume({ id }));
    const place = await reenter(sandbox, plan);
    progress();

    const json = args.has('json');
    const out = new CappedOutput(limits.defaultOutputBytes);
    const err = new CappedOutput(limits.defaultOutputBytes);
    const stdout = json ? into(out) : programOutput(process.stdout);
    const stderr = json ? into(err) : programOutput(process.stderr);
    const interrupts = catchInterrupts();
    const command = { argv: args.argv, ...place, timeoutMs: plan.timeoutMs, stdin: input(), stdout, stderr };
    const { exit, hung } = await whileWatching(sandbox, blockedTeller(args, true), () =>
      unwrap(runInForeground(sandbox, { ...command, interrupt: interrupts.signal })),
    );
    if (!hung) await noteChange(sandbox);

    if (json) {
      const text = (output: CappedOutput): string => output.bytes().toString();
      const truncated = out.truncated || err.truncated;
      await unwrap(printJson({ id, ...exit, stdout: text(out), stderr: text(err), truncated }));
    }
    if (exit.outcome === 'timedOut') tell(`Timed out (--timeout ${args.value('timeout')}).`);
    tellIfOutOfMemory(exit);
    return interrupts.exitCode ?? exit.exitCode;
  },
};

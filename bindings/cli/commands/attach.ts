import { heldElsewhere, isRunning, messageOf, programOf, unwrap, waitForProgram } from '../../../core/command-kit.ts';
import { hasTerminal, stayAttached, tellEnded, watcherFor } from '../attached.ts';
import type { Command } from '../command.ts';
import { usageError } from '../flags.ts';
import { suggest } from '../providers.ts';
import { catchInterrupts, progress, tell } from '../terminal.ts';

export const attach: Command = {
  name: 'attach',
  usage: '<id> [flags]',
  summary: 'Go back to the program that `start` left running.',
  flags: [],
  operands: { least: 1, most: 1 },

  async run(args, provider) {
    const [id = ''] = args.operands;
    progress('Opening the sandbox');
    await using sandbox = await unwrap(provider.resume({ id }));
    const program = await unwrap(programOf(sandbox));
    if (!isRunning(program) && !args.has('json')) {
      const exitCode = tellEnded(args, id, await unwrap(waitForProgram(sandbox, program)));
      tell(`Read its output with ${suggest(args, 'logs', id)}.`);
      return exitCode;
    }
    if (!hasTerminal(args)) {
      throw usageError('`attach` needs a terminal on stdin and stdout, and prints no JSON. Use `logs` or `wait`.');
    }
    const reopen = (): Promise<readonly string[]> => {
      const watcher = watcherFor(args, id);
      return watcher
        .ports()
        .catch((error) => [messageOf(error)])
        .finally(watcher.leave);
    };
    const ports = (await heldElsewhere(sandbox)) ?? (await reopen());
    progress();
    for (const notice of ports) tell(notice);
    return await stayAttached(args, sandbox, catchInterrupts(), async () => program.id, ports);
  },
};

import { isatty } from 'node:tty';
import { okAsync } from 'neverthrow';
import { type Fallible, nothingStarted, programsOf, readLog, unwrap } from '../../../core/command-kit.ts';
import type { Command } from '../command.ts';
import { printExactly, printJson, progress, tell } from '../terminal.ts';

export const logs: Command = {
  name: 'logs',
  usage: '<id> [flags]',
  summary: 'Print the output of the programs that `start` ran in a sandbox.',
  flags: ['follow'],
  operands: { least: 1, most: 1 },

  async run(args, provider) {
    const [id = ''] = args.operands;
    args.refuseBoth('follow', 'json');
    progress('Opening the sandbox');
    await using sandbox = await unwrap(provider.resume({ id }));
    const programs = await unwrap(programsOf(sandbox));
    if (programs.length === 0) throw nothingStarted(id);
    progress();

    const json = args.has('json');
    const result = { id, output: '', droppedBytes: 0 };
    const gather = (text: string): Fallible<void> => {
      result.output += text;
      return okAsync();
    };
    const reader = {
      follow: args.has('follow'),
      coloured: isatty(1) && !json && !process.env.NO_COLOR,
      write: json ? gather : (text: string) => printExactly(Buffer.from(text)),
      onDropped: (bytes: number) => {
        result.droppedBytes += bytes;
        tell(`The log no longer has the first ${bytes} bytes of this program’s output.`);
      },
    };
    for (const program of programs) {
      const read = await readLog(sandbox, program, reader);
      // A reader such as `head` has had enough.
      if (read.isErr() && read.error.details.errno === 'EPIPE') return 0;
      if (read.isErr()) throw read.error;
    }
    if (json) await unwrap(printJson(result));
    return 0;
  },
};

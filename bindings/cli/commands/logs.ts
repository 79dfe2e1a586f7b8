import { createReadStream, existsSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { isatty } from 'node:tty';
import { okAsync } from 'neverthrow';
import {
  type Attempt,
  attempt,
  attemptLogs,
  type Fallible,
  nothingStarted,
  programsOf,
  readLog,
  unwrap,
  writeChunk,
} from '../../../core/command-kit.ts';
import type { Arguments } from '../arguments.ts';
import type { Command } from '../command.ts';
import { printExactly, printJson, programOutput, progress, tell } from '../terminal.ts';

async function printAttempt(args: Arguments, id: string, { program, check }: Attempt['logs']): Promise<number> {
  const wasChecked = existsSync(check);
  if (args.has('json')) {
    const checkOutput = wasChecked ? await text(createReadStream(check)) : undefined;
    await unwrap(printJson({ id, output: await text(createReadStream(program)), checkOutput }));
    return 0;
  }
  const out = programOutput(process.stdout);
  const copy = async (path: string): Promise<void> => {
    for await (const chunk of createReadStream(path)) await writeChunk(out, chunk);
  };
  progress();
  const copied = await attempt(async () => {
    await copy(program);
    if (!wasChecked) return;
    tell('The check’s output follows.');
    await copy(check);
  }, 'print the log');
  if (copied.isErr() && copied.error.details.errno !== 'EPIPE') throw copied.error;
  return 0;
}

export const logs: Command = {
  name: 'logs',
  usage: '<id> [flags]',
  summary: 'Print the output of the programs that `start` ran in a sandbox, or of an attempt and its check.',
  flags: ['follow'],
  operands: { least: 1, most: 1 },
  idKind: () => 'work',

  async run(args, provider) {
    const [id = ''] = args.operands;
    args.refuseBoth('follow', 'json');
    progress('Opening the sandbox');
    const tried = attemptLogs(id);
    const resumed = await provider.resume({ id });
    if (resumed.isErr() && tried && resumed.error.code === 'NotFound') return printAttempt(args, id, tried);
    if (resumed.isErr()) throw resumed.error;
    await using sandbox = resumed.value;
    const programs = await (tried ? programsOf(sandbox).unwrapOr([]) : unwrap(programsOf(sandbox)));
    if (tried && programs.length === 0) return await printAttempt(args, id, tried);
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

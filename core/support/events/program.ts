import type { ExecInput } from '../generated/types.ts';

export type CommandLine = Pick<ExecInput, 'command' | 'argv' | 'escalate'>;

/** All that is published of a command line. An assignment, a URL or a whole line given as one word yields nothing. */
export function programOf({ command, argv }: CommandLine): { program?: string } {
  const word = argv?.[0] ?? /^\s*(\S{1,256})(?:\s|$)/.exec(command ?? '')?.[1] ?? '';
  const program = /^(?:[\w./+-]*\/)?([\w.+-]{1,32})$/.exec(word)?.[1];
  return program === undefined ? {} : { program };
}

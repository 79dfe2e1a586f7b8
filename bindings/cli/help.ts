import type { Command } from './command.ts';
import { commonFlags, type Flag, flags } from './flags.ts';
import { columns } from './terminal.ts';

const exitCodes = `Exit codes of run and exec are the program’s own, or:
  123  the patch was not saved, so the sandbox is kept
  124  timed out
  125  Sandbay failed, or was used wrongly (all commands but conformance)
  126  the program cannot be run
  127  the program was not found
`;

export const overview = (commands: readonly Command[]): string =>
  `Runs a program in a fresh checkout of a repository, and gives its changes as a patch.

Usage: sandbay <command> [flags]

${columns(
  commands.map(({ name, summary }) => [name, summary]),
  '  ',
)}
Example: sandbay init && sandbay run --out fix.patch -- npm run format

\`sandbay <command> --help\` shows a command’s flags, and \`sandbay --version\` the version.

${exitCodes}`;

export function commandHelp(command: Command): string {
  const rows = [...command.flags, ...commonFlags(command.placeless)].map((name) => {
    const { value = '', help }: Flag = flags[name];
    return [`--${name} ${value}`, help];
  });
  const codes = command.takesProgram ? `\n${exitCodes}` : '';
  return `${command.summary}\n\nUsage: sandbay ${command.name} ${command.usage}\n\n${columns(rows, '  ')}${codes}`;
}

import type { SandboxError } from '../../core/command-kit.ts';
import type { Command } from './command.ts';
import { allCommands, commands } from './commands/index.ts';
import { describe, exitCodes } from './details.ts';
import { usageError } from './flags.ts';
import { guess, parserFor, quietParser } from './parser.ts';

const exitCodeHelp = `Exit codes of run and exec are the program’s own, or:
${Object.entries(exitCodes)
  .map(([code, meaning]) => `  ${code.padEnd(5)}  ${meaning}\n`)
  .join('')}`;

export async function overview(): Promise<string> {
  const parser = quietParser('sandbay')
    .usage('<command> [flags]')
    .description('Runs a program in a fresh checkout of a repository, and gives its changes as a patch.');
  for (const { name, summary } of await allCommands()) parser.command(name).description(summary);
  return `${parser.helpInformation()}
Example: sandbay init && sandbay run --out fix.patch -- npm run format

\`sandbay <command> --help\` shows a command’s flags, and \`sandbay --version\` the version.

${exitCodeHelp}`;
}

export const commandHelp = (command: Command): string =>
  parserFor(command).description(describe(command.name, command.summary)).helpInformation() +
  (command.takesProgram ? `\n${exitCodeHelp}` : '');

export function unknownCommand(typed: string): SandboxError {
  const parser = quietParser('sandbay').option('--help').option('--version');
  const names = Object.keys(commands);
  for (const name of names) parser.command(name);
  const [word = ''] = typed.split('=');
  const meant = word && guess(parser, word);
  if (meant) return usageError(`There is no command "${word}".${meant}`);
  return usageError(`Start with one of ${names.join(', ')}${word && `, not "${word}"`}. See \`sandbay --help\`.`);
}

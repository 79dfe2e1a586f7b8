#!/usr/bin/env node
import { toSandboxError, unwrap } from '../../core/command-kit.ts';
import manifest from '../../package.json' with { type: 'json' };
import { Arguments } from './arguments.ts';
import { commands } from './commands/index.ts';
import { usageError } from './flags.ts';
import { commandHelp, overview } from './help.ts';
import { choosePlace } from './providers.ts';
import { report } from './report.ts';
import { print, progress } from './terminal.ts';
import { printEvents } from './verbose.ts';

const show = (text: string): Promise<number> => unwrap(print(text).map(() => 0));

async function main([name, ...rest]: string[]): Promise<number> {
  const command = commands.find((candidate) => candidate.name === name);
  let args: Arguments | undefined;
  try {
    if (name === '--version') return await show(`${manifest.version}\n`);
    if (name === '--help' || name === '-h' || name === 'help') return await show(overview(commands));
    if (command === undefined) {
      const names = commands.map((known) => known.name).join(', ');
      throw usageError(`Start with one of ${names}${name ? `, not "${name}"` : ''}. See \`sandbay --help\`.`);
    }
    args = new Arguments(command, rest);
    if (args.has('help')) return await show(commandHelp(command));
    args.check();
    if (args.has('verbose')) printEvents();
    return await command.run(args, choosePlace(args).provider);
  } catch (error) {
    const failure = toSandboxError(error);
    const exitCode = await report(failure, args);
    return failure.code === 'InvalidInput' ? (command?.usageExitCode ?? exitCode) : exitCode;
  }
}

// Each write reports its own failure.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
const exitCode = await main(process.argv.slice(2));
progress();
// A stdin that never ends would keep the process alive.
process.stderr.write('', () => process.exit(exitCode));

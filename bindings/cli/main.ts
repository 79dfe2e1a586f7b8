#!/usr/bin/env node
import { toSandboxError, unwrap, withId } from '../../core/command-kit.ts';
import manifest from '../../package.json' with { type: 'json' };
import { Arguments } from './arguments.ts';
import { type Command, idKindOf } from './command.ts';
import { findCommand } from './commands/index.ts';
import { commandHelp, overview, unknownCommand } from './help.ts';
import { choosePlace } from './providers.ts';
import { report } from './report.ts';
import { print, progress } from './terminal.ts';
import { printEvents } from './verbose.ts';
import { rewordWarnings } from './warnings.ts';

const show = (text: string): Promise<number> => unwrap(print(text).map(() => 0));

/** Any unique prefix serves for the id that a command starts with. */
function run(command: Command, args: Arguments): Promise<number> {
  const { provider } = choosePlace(args);
  const [kind, typed] = [idKindOf(command, args), args.operands[0]];
  if (kind === undefined || typed === undefined || command.takesManyIds) return command.run(args, provider);
  return withId(provider, kind, typed, (id, watched) => {
    args.operands[0] = id;
    return command.run(args, watched);
  });
}

async function main([name = '', ...rest]: string[]): Promise<number> {
  if (name === 'help' && rest[0]) return main([rest[0], '--help']);
  let command: Command | undefined;
  let args: Arguments | undefined;
  try {
    if (name === '--version') return await show(`${manifest.version}\n`);
    if (name === '--help' || name === '-h' || name === 'help') return await show(await overview());
    command = await findCommand(name);
    if (command === undefined) throw unknownCommand(name);
    args = new Arguments(command, rest);
    if (args.has('help')) return await show(commandHelp(command));
    args.check();
    if (args.has('verbose')) printEvents();
    return await run(command, args);
  } catch (error) {
    const failure = toSandboxError(error);
    const exitCode = await report(failure, args);
    return failure.code === 'InvalidInput' ? (command?.usageExitCode ?? exitCode) : exitCode;
  }
}

// Each write reports its own failure.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
rewordWarnings();
const exitCode = await main(process.argv.slice(2));
progress();
// A stdin that never ends would keep the process alive.
process.stderr.write('', () => process.exit(exitCode));

import { groupNames, idsOf, presets } from '../../../core/command-kit.ts';
import { Arguments } from '../arguments.ts';
import { type Command, idKindOf } from '../command.ts';
import { type Flag, flags } from '../flags.ts';
import { flagsOf } from '../parser.ts';
import { choosePlace } from '../providers.ts';

/** A Tab must not hang on a machine that is away. */
const patienceMs = 3000;

const choices: Readonly<Record<string, readonly string[]>> = {
  '--agent': Object.keys(presets),
  '--allow-host': groupNames,
};

async function after(command: Command, before: string[], word: string): Promise<string[]> {
  if (before.includes('--')) return [];
  const takesValue = flagsOf(command).some((name) => {
    const { value, short }: Flag = flags[name];
    return value && [`--${name}`, `-${short}`].includes(before.at(-1) ?? '');
  });
  if (takesValue) return [...(choices[before.at(-1) ?? ''] ?? [])];
  if (word.startsWith('-')) return flagsOf(command).map((name) => `--${name}`);
  const args = new Arguments(command, before);
  if (args.operands.length > 0 && !command.takesManyIds) return [];
  // A usage such as `bash|zsh|fish` lists the choices.
  if (/^\w+(\|\w+)+$/.test(command.usage)) return command.usage.split('|');
  const kind = idKindOf(command, args);
  const ids = kind ? await idsOf(choosePlace(args).provider, kind, AbortSignal.timeout(patienceMs)) : [];
  // A folder in a store can have any name, and bash puts a candidate on the line unquoted.
  return ids.filter((id) => /^\w[\w.-]*$/.test(id) && !args.operands.includes(id));
}

/** What the last of the words after `sandbay` can become. With none, a shell offers files. */
export async function candidates(commands: readonly Command[], words: readonly string[]): Promise<string[]> {
  const [[name, ...before], word = ''] = [words.slice(0, -1), words.at(-1)];
  const command = commands.find((known) => known.name === name);
  const first = word.startsWith('-') ? ['--help', '--version'] : commands.map((known) => known.name);
  const all = command ? await after(command, before, word) : [];
  return (name === undefined || name === 'help' ? first : all).filter((one) => one.startsWith(word));
}

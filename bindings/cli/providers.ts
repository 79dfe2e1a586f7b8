import { local, type Provider } from '../../core/index.ts';
import type { Arguments } from './arguments.ts';
import { usageError } from './flags.ts';

interface Choice {
  /** How to write it. */
  readonly form: string;
  readonly pattern: RegExp;
  readonly make: (on: string, directory: string | undefined) => Provider;
}

const choices: readonly Choice[] = [
  { form: 'local', pattern: /^local$/, make: (_, directory) => local({ directory }) },
];

export function chooseProvider(args: Arguments): Provider {
  const on = args.value('on') ?? 'local';
  const choice = choices.find(({ pattern }) => pattern.test(on));
  if (choice) return choice.make(on, args.value('directory'));
  throw usageError(`--on must be ${choices.map(({ form }) => form).join(' or ')}, but got "${on}".`);
}

const quote = (word: string): string => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);

/** A line to paste, which reaches the same sandboxes as this run. */
export function suggest(args: Arguments, ...words: string[]): string {
  const place = (['on', 'directory'] as const).flatMap((name) => args.all(name).flatMap((text) => [`--${name}`, text]));
  return `\`${['sandbay', ...words, ...place].map(quote).join(' ')}\``;
}

import { CommanderError, Option, Command as Parser } from 'commander';
import { commonFlags, type Flag, type FlagName, flags } from './flags.ts';

/** What a command accepts. */
export interface Syntax {
  readonly name: string;
  readonly usage: string;
  /** Beyond the common ones. */
  readonly flags: readonly FlagName[];
  /** Default: none. */
  readonly operands?: { readonly least: number; readonly most: number };
  readonly takesProgram?: boolean;
  /** It needs no provider or brings its own, so it has no `--on` or `--directory`. */
  readonly placeless?: boolean;
}

export const flagsOf = (command: Syntax): FlagName[] => [
  ...new Set([...command.flags, ...commonFlags(command.placeless)]),
];

/** It neither prints nor exits: what was typed must be escaped first, and the exit codes are Sandbay's. */
export const quietParser = (name: string): Parser =>
  new Parser(name)
    .exitOverride()
    .helpOption(false)
    .helpCommand(false)
    .configureOutput({ writeErr: () => {}, getOutHasColors: () => false });

export function parserFor(command: Syntax): Parser {
  const parser = quietParser(`sandbay ${command.name}`).usage(command.usage);
  for (const name of flagsOf(command)) {
    const { short, value, help }: Flag = flags[name];
    const option = new Option(`${short ? `-${short}, ` : ''}--${name}${value ? ` ${value}` : ''}`, help);
    // A required value would swallow the flag that follows, as in `--out --keep`.
    parser.addOption(Object.assign(option, { required: false, optional: value !== undefined }));
  }
  return parser;
}

/** Commander's guess at what a word that it does not know was meant to be, as a sentence after a space. */
export function guess(parser: Parser, word: string): string {
  try {
    parser.parse([word], { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    const [, question] = /\n\((Did you mean .*)\)$/.exec(error.message) ?? [];
    if (question) return ` ${question}`;
  }
  return '';
}

import { posix } from 'node:path';

/** A word that only the running shell can know. */
export interface Unknown {
  /** It is a pattern for file names, or starts with something other than a dash. */
  readonly operand: boolean;
  /** It cannot turn into several words. */
  readonly single?: boolean;
  /** What it is known to start with. */
  readonly start?: string | undefined;
}

export type Word = string | Unknown;

/** A program and its arguments. */
export type Words = readonly Word[];

export const anything: Unknown = { operand: false };

/** Stands for the commands that a shell reads from its standard input. */
export const fromInput: Unknown = { operand: false };

export const isKnown = (word: Word | undefined): word is string => typeof word === 'string';

/** The program's name without its directory. */
export const programOf = ([first]: Words): string | undefined => (isKnown(first) ? posix.basename(first) : undefined);

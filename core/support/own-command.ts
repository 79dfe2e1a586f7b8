import type { ExecInput } from './generated/types.ts';

// A symbol survives the spreads of views and checkouts, and neither JSON nor a user can write it.
const mark = Symbol('own command');

/** Marks a command that Sandbay wrote itself. Rules do not apply to it, and it never leaves the jail. */
export const own = (input: Omit<ExecInput, 'escalate'>): ExecInput => ({ ...input, ...{ [mark]: true } });

export const isOwn = (input: object): boolean => mark in input;

import { escapeControls, unwrap } from '../../core/command-kit.ts';
import type { Arguments } from './arguments.ts';
import { print, printJson } from './terminal.ts';

/** Prints a command's result: the value with `--json`, and otherwise the text. */
export const answer = (args: Arguments, value: unknown, text: string): Promise<void> =>
  unwrap(args.has('json') ? printJson(value) : print(text));

/** The first few names, and how many more there are. */
export function listed(names: readonly string[], most: number): string {
  const more = names.length - most;
  return `${escapeControls(names.slice(0, most).join(', '))}${more > 0 ? ` and ${more} more` : ''}`;
}

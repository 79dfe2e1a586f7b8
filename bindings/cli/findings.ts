import { type Findings, strandedLines } from '../../core/command-kit.ts';
import { listed } from './answer.ts';
import type { Arguments } from './arguments.ts';
import { placeFlags, suggest } from './providers.ts';
import { tell } from './terminal.ts';

const mostNames = 12;

export const strandedNotice = (args: Arguments, id: string, { stranded }: Findings): string =>
  `Sandbox ${id} has work that its patch lacks. These commands print it:${strandedLines(id, stranded, placeFlags(args))}`;

/** Names the work that a patch lacks. `operands` say to `diff` which patch that is. */
export function tellFindings(args: Arguments, operands: readonly [string, ...string[]], findings: Findings): void {
  const { saved, unsaved, stranded } = findings;
  if (saved.length > 0 && !args.has('all')) {
    const where = 'ignored or outside the checkout';
    tell(
      `Not in the patch, as ${where}: ${listed(saved, mostNames)}. ${suggest(args, 'diff', ...operands, '--all')} adds them.`,
    );
  }
  if (unsaved.length > 0) tell(`Not in the patch, and too large to save: ${listed(unsaved, mostNames)}.`);
  if (stranded.length > 0) tell(strandedNotice(args, operands[0], findings));
}

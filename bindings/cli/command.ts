import type { IdKind, Provider } from '../../core/command-kit.ts';
import type { Arguments } from './arguments.ts';
import type { Syntax } from './parser.ts';

export interface Command extends Syntax {
  readonly summary: string;
  /** Its exit code for bad usage, where no program's own codes need keeping clear of. */
  readonly usageExitCode?: number;
  /** What its first operand is the id of, unless it is placeless. Default: a sandbox. */
  readonly idKind?: (args: Arguments) => IdKind;
  /** Every operand is an id, so it resolves their prefixes itself, with `withId`. */
  readonly takesManyIds?: boolean;
  /** Gives the exit code. */
  run(args: Arguments, provider: Provider): Promise<number>;
}

export const idKindOf = (command: Command, args: Arguments): IdKind | undefined =>
  command.operands && !command.placeless ? (command.idKind?.(args) ?? 'sandbox') : undefined;

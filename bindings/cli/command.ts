import type { Provider } from '../../core/index.ts';
import type { Arguments } from './arguments.ts';
import type { FlagName } from './flags.ts';

export interface Command {
  readonly name: string;
  readonly usage: string;
  readonly summary: string;
  /** Beyond the common ones. */
  readonly flags: readonly FlagName[];
  readonly operands: { readonly least: number; readonly most: number };
  readonly takesProgram?: boolean;
  /** It needs no provider or brings its own, so it has no `--on` or `--directory`. */
  readonly placeless?: boolean;
  /** Its exit code for bad usage, where no program's own codes need keeping clear of. */
  readonly usageExitCode?: number;
  /** Gives the exit code. */
  run(args: Arguments, provider: Provider): Promise<number>;
}

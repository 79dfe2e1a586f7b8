import type { Provider } from '../../core/command-kit.ts';
import type { Arguments, Syntax } from './arguments.ts';

export interface Command extends Syntax {
  readonly summary: string;
  /** Its exit code for bad usage, where no program's own codes need keeping clear of. */
  readonly usageExitCode?: number;
  /** Gives the exit code. */
  run(args: Arguments, provider: Provider): Promise<number>;
}

import { okAsync } from 'neverthrow';
import { rowsOf } from '../../machine/shell/account.ts';
import { attempt, type Fallible } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { Machine } from '../../support/generated/types.ts';
import type { RemovalClaim } from '../../support/seam/driver.ts';
import script from './mark.sh.ts';

type Step = 'begin' | 'renew' | 'end' | 'read' | 'take';

/**
 * Tells other callers that a sandbox with no record is being prepared. A machine that runs no programs, or has no
 * /tmp to write to, never has one.
 */
export class PreparingMark {
  readonly #machine: () => Machine;
  readonly #token: string;
  readonly #root: string;

  constructor(machine: () => Machine, token: string, root: string) {
    this.#machine = machine;
    this.#token = token;
    this.#root = root;
  }

  note(step: 'begin' | 'renew' | 'end', preparer?: string): Fallible<void> {
    return this.#run(step, preparer).map(() => undefined);
  }

  /** Gives nothing once the sandbox is prepared. */
  preparer(): Fallible<string | undefined> {
    return this.#run('read').map((rows) => rows('preparer')[0]);
  }

  /** The right to remove what that preparer has left. */
  claim(preparer: string | undefined): Fallible<RemovalClaim> {
    return this.#run('read').map((rows) => ({
      idleMs: rows('silent').length > 0 ? Number.POSITIVE_INFINITY : 0,
      // Only a record could tell.
      isInUse: () => okAsync(true),
      // Before the commit, they could be those of a rival that was faster.
      endProcesses: () => okAsync(),
      commit: () => this.#run('take', preparer).map((answer) => answer('won').length > 0),
      release: () => okAsync(),
    }));
  }

  #run(step: Step, preparer = ''): Fallible<ReturnType<typeof rowsOf>> {
    return attempt(async () => {
      const argv = ['sh', '-c', script, 'sandbay', this.#token, this.#root, step, preparer];
      const ran = await this.#machine().run({ argv });
      if (ran.isErr() && ran.error.code !== 'Unsupported') throw ran.error;
      if (ran.isOk() && ran.value.exitCode !== 0) {
        const said = Buffer.from(ran.value.stderr).toString().trim();
        throw new SandboxError('Failed', `Cannot note whether the sandbox is prepared: ${said}`);
      }
      return rowsOf(ran.isOk() ? Buffer.from(ran.value.stdout).toString() : '', this.#token);
    });
  }
}

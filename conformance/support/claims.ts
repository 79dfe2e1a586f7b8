import { SandboxError } from '../../core/index.ts';
import type { Case } from '../case.ts';

/** What a run of a case really called and saw, since the generator counts on what the case declares. */
export class Claims {
  readonly #called = new Set<string>();
  readonly #seen = new Set<string>();

  note(operation: string, pending: unknown): void {
    this.#called.add(operation);
    Promise.resolve(pending).then(
      (result) => {
        const error = typeof result === 'object' && result !== null && 'error' in result && result.error;
        if (SandboxError.isInstance(error)) this.#seen.add(error.code);
      },
      () => {},
    );
  }

  verify({ checks, sees = [] }: Case): void {
    const uncalled = checks.find((operation) => !this.#called.has(operation));
    if (uncalled) throw new Error(`The case claims to check ${uncalled}, but never called it.`);
    const unseen = sees.find((code) => !this.#seen.has(code));
    if (unseen) throw new Error(`The case claims to see ${unseen}, but no call gave it.`);
  }
}

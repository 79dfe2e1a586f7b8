import { limits } from '../../../../spec/limits.ts';
import type { Refusal } from '../../../support/generated/types.ts';

/** What programs asked for while no gateway ran, which would have recorded it. */
export class Refusals {
  readonly #recent = new Map<string, Refusal>();

  record(authority: string): void {
    const count = (this.#recent.get(authority)?.count ?? 0) + 1;
    this.#recent.delete(authority);
    this.#recent.set(authority, { authority, count, lastAt: new Date().toISOString() });
    const [oldest = ''] = this.#recent.keys();
    if (this.#recent.size > limits.denials) this.#recent.delete(oldest);
  }

  list(): Refusal[] {
    return [...this.#recent.values()];
  }
}

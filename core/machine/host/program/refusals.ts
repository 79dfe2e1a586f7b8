import { limits } from '../../../../spec/limits.ts';
import type { Refusal } from '../../../support/generated/types.ts';

const proxyRequest = /^(?:CONNECT (\S{1,300}) |[A-Z]+ http:\/\/(?:[^\s/@]*@)?([^\s/?#]{1,300}))/;

/** What programs asked the proxy for while no gateway ran, which would have recorded it. */
export class Refusals {
  readonly #recent = new Map<string, Refusal>();

  record(request: Buffer): void {
    const [, tunnelled, requested] = proxyRequest.exec(request.toString('latin1', 0, 2048)) ?? [];
    const authority = tunnelled ?? requested;
    if (authority === undefined) return;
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

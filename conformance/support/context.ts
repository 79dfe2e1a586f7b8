import { randomUUID } from 'node:crypto';
import type { Provider, ProviderCreateInput, Sandbox } from '../../core/index.ts';
import { must } from './assert.ts';
import { type Defer, Inside } from './inside.ts';

export const freshId = (): string => `conformance-${randomUUID().slice(0, 13)}`;

/** What a case gets: its own folder of the shared sandbox, and the provider for sandboxes of its own. */
export class Context extends Inside {
  readonly provider: Provider;
  /** For clean-up, which runs once `provider` refuses calls. */
  readonly cleaner: Provider;

  constructor(provider: Provider, sandbox: Sandbox, directory: string, defer: Defer, cleaner: Provider) {
    super(sandbox, directory, defer);
    this.provider = provider;
    this.cleaner = cleaner;
  }

  async create(input: ProviderCreateInput = {}): Promise<Inside> {
    const sandbox = await must(this.provider.create({ id: freshId(), ...input }));
    return new Inside(sandbox, sandbox.root, this.defer);
  }

  /** A new handle, in the same folder. */
  async resume(earlier: Inside, env?: Record<string, string>): Promise<Inside> {
    const sandbox = await must(this.provider.resume({ id: earlier.sandbox.id, env }));
    return new Inside(sandbox, earlier.directory, this.defer);
  }

  async statusOf(id: string): Promise<string | undefined> {
    return (await must(this.provider.list())).find((summary) => summary.id === id)?.status;
  }
}

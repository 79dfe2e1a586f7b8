import { randomUUID } from 'node:crypto';
import {
  createWorkspace,
  type Provider,
  type ProviderCreateInput,
  type Sandbox,
  type SavedPatches,
  savedPatches,
  type Workspace,
  type WorkspaceOptions,
} from '../../core/index.ts';
import { must } from './assert.ts';
import type { Faults, Severable } from './faults.ts';
import { type Defer, Inside } from './inside.ts';
import { Inexpressible } from './partly.ts';

export const freshId = (): string => `conformance-${randomUUID().slice(0, 13)}`;

/** Wraps handles, so that a case is held to what it declared and all that it opens is ended. */
interface Watcher {
  readonly defer: Defer;
  provider(provider: Provider): Provider;
  sandbox(sandbox: Sandbox): Sandbox;
  workspace(workspace: Workspace): Workspace;
  savedPatches(saved: SavedPatches): SavedPatches;
}

interface Subject {
  readonly provider: Provider;
  readonly faults?: Faults | undefined;
}

/** What a case gets: its own folder of the shared sandbox, and the provider for sandboxes of its own. */
export class Context extends Inside {
  readonly provider: Provider;
  /** For clean-up, which runs once `provider` refuses calls. */
  readonly cleaner: Provider;
  readonly #watcher: Watcher;
  readonly #faults: Faults;

  constructor(watcher: Watcher, { provider, faults = {} }: Subject, shared: Sandbox, directory: string) {
    super(watcher.sandbox(shared), directory, watcher.defer);
    this.provider = watcher.provider(provider);
    this.cleaner = provider;
    this.#watcher = watcher;
    this.#faults = faults;
  }

  workspace(options: WorkspaceOptions): Workspace {
    return this.#watcher.workspace(createWorkspace(options));
  }

  savedPatches(): SavedPatches {
    return this.#watcher.savedPatches(savedPatches());
  }

  async unauthorized(): Promise<Provider> {
    if (!this.#faults.unauthorized) throw new Inexpressible('`faults.unauthorized`');
    return this.#watcher.provider(await this.#faults.unauthorized());
  }

  async severable(): Promise<Severable> {
    if (!this.#faults.severable) throw new Inexpressible('`faults.severable`');
    const link = await this.#faults.severable();
    let severed: Promise<unknown> | undefined;
    const sever = (): Promise<unknown> => {
      severed ??= Promise.resolve(link.sever());
      return severed;
    };
    this.defer(sever);
    return { provider: this.#watcher.provider(link.provider), sever };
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

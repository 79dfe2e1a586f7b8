import { errAsync, ok, okAsync, ResultAsync, safeTry } from 'neverthrow';
import {
  attempt,
  ensureOrCreate,
  type Fallible,
  keep,
  loadAfterAbort,
  overtimeMs,
  type Provider,
  type ProviderCreateInput,
  type ProviderDestroyInput,
  type Sandbox,
  type SandboxError,
  safeName,
  unlessFired,
} from '../../core/kit.ts';

type Variables = Readonly<Record<string, string>>;
type Settings = Pick<ProviderCreateInput, 'env' | 'ports' | 'network' | 'labels' | 'idleStopMs' | 'limits'>;

/** An id that is safe stays, so that the ids in a listing work too. */
const sandboxId = (id: string): string => (/^[a-z0-9][a-z0-9_-]{0,62}$/.test(id) ? id : safeName(id));

const unlessGone = (error: SandboxError): Fallible<void> => (error.code === 'NotFound' ? okAsync() : errAsync(error));

/**
 * TanStack opens a sandbox for each run, by any id, and never closes it. This keeps one handle on
 * each sandbox, and the variables that a stop makes the sandbox forget. Each counts as kept on purpose.
 */
export class SandboxPool {
  readonly #provider: Provider;
  readonly #settings: Settings;
  readonly #kept = new Map<string, { readonly sandbox: Sandbox; env: Variables }>();
  readonly #passedOver = new Set<string>();

  constructor(provider: Provider, settings: Settings) {
    this.#provider = provider;
    this.#settings = settings;
  }

  /** Opens the sandbox if it exists. */
  create(input: Omit<ProviderCreateInput, 'ports'>): Fallible<Sandbox> {
    const id = input.id === undefined ? undefined : sandboxId(input.id);
    const env = { ...this.#settings.env, ...input.env };
    return ensureOrCreate(this.#provider, { ...this.#settings, ...input, id, env }).andThen((opened) =>
      this.#live(opened.id, input.signal).andThen((kept) => {
        this.#passedOver.delete(opened.id);
        this.#kept.set(opened.id, { sandbox: kept ?? opened, env: { ...this.#kept.get(opened.id)?.env, ...env } });
        return kept ? opened.close().map(() => kept) : ok(opened);
      }),
    );
  }

  /** Gives `undefined` for a sandbox that has lost variables which only a `create` can bring back. */
  resume({ id: given, signal }: ProviderDestroyInput): Fallible<Sandbox | undefined> {
    const id = sandboxId(given);
    return safeTry(
      async function* (this: SandboxPool) {
        const kept = yield* this.#live(id, signal);
        if (kept) return ok(kept);
        const known = this.#kept.get(id)?.env;
        const env = known ?? this.#settings.env ?? {};
        const sandbox = yield* this.#provider.resume({ id, env, signal }).orTee(({ code }) => {
          if (code === 'NotFound') this.#kept.delete(id);
        });
        if (!known && sandbox.missingEnv.length > 0) {
          this.#passedOver.add(id);
          return sandbox.close().map(() => undefined);
        }
        this.#kept.set(id, { sandbox, env });
        return ok(sandbox);
      }.bind(this),
    );
  }

  /** The copy has the variables that the sandbox has now. */
  fork(sandbox: Sandbox): Fallible<Sandbox> {
    const env = this.#kept.get(sandbox.id)?.env ?? {};
    return sandbox
      .fork({ env })
      .andThrough(keep)
      .andTee((copy) => this.#kept.set(copy.id, { sandbox: copy, env }));
  }

  /**
   * Starts from a snapshot, under the id of its source if that is free. A source that `resume` passed over for
   * lack of variables is opened instead, since its files are newer than the snapshot's.
   */
  restore(input: Pick<ProviderCreateInput, 'id' | 'snapshot' | 'env' | 'network' | 'signal'>): Fallible<Sandbox> {
    const { id, snapshot, network = this.#settings.network, signal } = input;
    if (id !== undefined && this.#passedOver.has(id)) return this.create(input);
    const env = { ...this.#settings.env, ...input.env };
    const under = (chosen: string | undefined): Fallible<Sandbox> =>
      this.#provider.create({ ...this.#settings, id: chosen, snapshot, env, network, signal });
    return under(id)
      .orElse((error) => (error.code === 'AlreadyExists' ? under(undefined) : errAsync(error)))
      .andThrough(keep)
      .andTee((sandbox) => this.#kept.set(sandbox.id, { sandbox, env }));
  }

  /** Removes the snapshots that TanStack took by itself, which it forgets when it destroys their sandbox. */
  removeSnapshots({ id, signal: given }: ProviderDestroyInput): Fallible<unknown> {
    const signal = unlessFired(given);
    if (!this.#provider.knownCapabilities.snapshots) return okAsync(undefined);
    return this.#provider.listSnapshots({ signal }).andThen((all) => {
      const due = all.filter(
        ({ source, label = '' }) => source === sandboxId(id) && /^after-(setup$|run-)/.test(label),
      );
      return ResultAsync.combine(
        due.map((one) => this.#provider.removeSnapshot({ id: one.id, signal }).orElse(unlessGone)),
      );
    });
  }

  setEnv(sandbox: Sandbox, env: Variables): Fallible<void> {
    // The first call refuses a handle whose sandbox was stopped, which the second would start again.
    return sandbox
      .stat({ path: '/' })
      .andThen(() => this.#provider.resume({ id: sandbox.id, env }))
      .andThen((second) => second.close())
      .map(() => {
        const kept = this.#kept.get(sandbox.id);
        if (kept) kept.env = { ...kept.env, ...env };
      });
  }

  /** Accepts that the sandbox is gone. A signal that has fired tells of a cancelled run, whose work is not given up. */
  destroy({ id: given, signal }: ProviderDestroyInput): Fallible<void> {
    const id = sandboxId(given);
    const kept = this.#kept.get(id)?.sandbox;
    if (signal?.aborted) {
      return attempt(loadAfterAbort)
        .andThen(({ removeAfterAbort }) => removeAfterAbort(this.#provider, id))
        .map((gone) => (gone && kept ? this.forget(kept) : undefined));
    }
    // A handle that does not answer is passed over, so that a sandbox that has hung is destroyed too.
    return this.#live(id, AbortSignal.timeout(overtimeMs))
      .orElse(() => okAsync(undefined))
      .andThen((live) => (live ? live.destroy({ signal }) : this.#provider.destroy({ id, signal })))
      .orElse(unlessGone)
      .map(() => kept && this.forget(kept));
  }

  forget(sandbox: Sandbox): void {
    if (this.#kept.get(sandbox.id)?.sandbox === sandbox) this.#kept.delete(sandbox.id);
  }

  /** The kept handle, if it still answers. */
  #live(id: string, signal: AbortSignal | undefined): Fallible<Sandbox | undefined> {
    const sandbox = this.#kept.get(id)?.sandbox;
    if (sandbox === undefined) return okAsync(undefined);
    return sandbox
      .stat({ path: '/', signal })
      .map(() => sandbox)
      .orElse((error) => (error.code === 'Aborted' ? errAsync(error) : okAsync(undefined)));
  }
}

import { Cause, Context, Effect, Exit, Layer, type Scope } from 'effect';
import type * as sandbay from '../../core/kit.ts';
import { keep } from '../../core/kit.ts';
import { type NetworkPolicy, toPolicy } from './network.ts';
import { acquire, dispose, type ErrorOf, inScope, type Operation } from './operations.ts';
import * as Sandbox from './sandbox.ts';
import { type ProviderOperations, toProviderOperations } from './shim.generated.ts';

export interface Template<E = never, R = never> extends Omit<sandbay.Template, 'prepare'> {
  /** Runs with the new sandbox's services and a scope of its own. If it fails, `create` fails with its error. */
  readonly prepare: Effect.Effect<unknown, E, R>;
}

export interface CreateOptions<E = never, R = never>
  extends Omit<sandbay.ProviderCreateInput, 'template' | 'network' | 'signal'> {
  /** Your own, or one that a workspace gave. */
  readonly template?: Template<E, R> | sandbay.Template | undefined;
  /** Applies once the template has run. */
  readonly networkPolicy?: NetworkPolicy | undefined;
}

/** What a template needs beyond what it is given. */
type Outside<R> = Exclude<Exclude<R, Scope.Scope>, Sandbox.Services>;
type CreateError<E> = E | ErrorOf<'Provider.create'>;

/** Makes sandboxes and finds them again. */
export interface SandboxProvider extends ProviderOperations {
  /** Creates a sandbox that lasts until it is destroyed. If that fails or is interrupted, nothing is left. */
  create<E = never, R = never>(
    options?: CreateOptions<E, R>,
  ): Effect.Effect<Sandbox.Sandbox, CreateError<E>, Outside<R>>;
  /** Creates a sandbox that the scope destroys. One with unread changes in a checkout is stopped and kept instead. */
  createScoped<E = never, R = never>(
    options?: CreateOptions<E, R>,
  ): Effect.Effect<Sandbox.Sandbox, CreateError<E>, Outside<R> | Scope.Scope>;
  /** Opens the sandbox with this id, and creates it if there is none. Rivals all get the same one. */
  ensure<E = never, R = never>(
    id: string,
    options?: Omit<CreateOptions<E, R>, 'id'>,
  ): Effect.Effect<Sandbox.Sandbox, CreateError<E>, Outside<R>>;
  /** Opens a sandbox, running or stopped, from any process. */
  resume(
    id: string,
    options?: Omit<sandbay.ProviderResumeInput, 'id' | 'signal'>,
  ): Operation<'Provider.resume', Sandbox.Sandbox>;
}

export const SandboxProvider: Context.Service<SandboxProvider, SandboxProvider> =
  Context.Service('sandbay/SandboxProvider');

const isEffectful = <E, R>(template: Template<E, R> | sandbay.Template): template is Template<E, R> =>
  Effect.isEffect(template.prepare);

const create = <E, R>(
  obtain: sandbay.Provider['create'],
  { template, networkPolicy, ...options }: CreateOptions<E, R> = {},
): Effect.Effect<Sandbox.Sandbox, CreateError<E>, Outside<R>> =>
  Effect.contextWith((context: Context.Context<Outside<R>>) => {
    let prepared: Promise<Exit.Exit<unknown, E>> = Promise.resolve(Exit.void);
    const toTemplate = ({ prepare, ...names }: Template<E, R>): sandbay.Template => ({
      ...names,
      prepare: async ({ sandbox, signal }) => {
        const provided = Effect.provide(Effect.scoped(prepare), Sandbox.layerServices(Sandbox.make(sandbox)));
        prepared = Effect.runPromiseExitWith(context)(provided, { signal });
        const exit = await prepared;
        if (Exit.isFailure(exit)) throw Cause.squash(exit.cause);
        return exit.value;
      },
    });
    const input = {
      ...options,
      template: template && (isEffectful(template) ? toTemplate(template) : template),
      network: networkPolicy && toPolicy(networkPolicy),
    };
    const preparation = Effect.promise(() => prepared);
    return acquire('Provider.create', (signal) => obtain({ ...input, signal }).map(Sandbox.make), dispose).pipe(
      // The template's own failure comes first, typed as its author typed it.
      Effect.catch((error) => Effect.andThen(Effect.flatten(preparation), Effect.fail(error))),
      Effect.onInterrupt(() => Effect.asVoid(preparation)),
    );
  });

/** The service, for code that composes it itself. */
export const make = (provider: sandbay.Provider): SandboxProvider => ({
  ...toProviderOperations(provider),
  create: (options) => create((input) => provider.create(input).andThrough(keep), options),
  createScoped: (options) =>
    inScope(
      create((input) => provider.create(input), options),
      dispose,
    ),
  ensure: (id, options) => create((input) => provider.ensure({ ...input, id }), options),
  resume: (id, options) =>
    acquire('Provider.resume', (signal) => provider.resume({ ...options, id, signal }).map(Sandbox.make), dispose),
});

/** Provides `SandboxProvider` from any of Sandbay's providers, such as `local()`. */
export const layer = (provider: sandbay.Provider): Layer.Layer<SandboxProvider> =>
  Layer.succeed(SandboxProvider, make(provider));

import { randomUUID } from 'node:crypto';
import { errAsync, ok, okAsync, safeTry } from 'neverthrow';
import { unmatchableRule } from '../approvals/check-rules.ts';
import { inheritPlan } from '../support/caller/seal.ts';
import { attempt, type Fallible } from '../support/errors/result.ts';
import { checkAborted } from '../support/errors/sandbox-error.ts';
import { lifecycle } from '../support/events/channel.ts';
import { guardProvider } from '../support/generated/guards.ts';
import type {
  Approvals,
  KnownCapabilities,
  Provider,
  ProviderCreateInput,
  ProviderPruneInput,
  ProviderResumeInput,
  PruneEntry,
  Sandbox,
  Template,
} from '../support/generated/types.ts';
import type { Driver, Ending, Placement } from '../support/seam/driver.ts';
import { invalidInput } from '../support/validation/explain.ts';
import { guard } from '../support/validation/guard.ts';
import type { Check } from '../support/validation/is.ts';
import { markKept } from '../workspace/saved/keep.ts';
import { clearAbandoned, isAbandoned, thisPreparer, unprepared } from './abandoned.ts';
import { destroyOrKeep } from './dispose.ts';
import { ensure } from './ensure.ts';
import { watchingDenials } from './events/denials.ts';
import { withOwnEnv } from './handle-env.ts';
import { cannotStopWhenIdle } from './idle.ts';
import { labelled } from './labels.ts';
import { askedLimits, cannotLimit } from './limits.ts';
import { checkPolicy, requireOpenNetwork } from './network.ts';
import { trackUse } from './prune/use.ts';
import { type Opened, sandboxHandle } from './sandbox.ts';
import { requireSnapshots, snapshotOperations } from './snapshots.ts';
import { givenTo, type Preparation, preparationOf, prepare } from './template.ts';
import { usageFromOutside } from './usage.ts';

interface Kind {
  readonly name: string;
  readonly driver: Driver;
  readonly known: KnownCapabilities;
  readonly approvals: Approvals | undefined;
}

/** What a provider lacks unless it says otherwise. */
export const plainCapabilities = {
  isolation: false,
  networkPolicy: false,
  transparentNetwork: false,
  brokering: false,
  snapshots: false,
  limits: false,
};

/** What a provider has whose sandboxes always run the host. `terminals` needs a program that a machine may lack. */
export const hostCapabilities = { detach: true, watch: true, openFiles: true, ports: true, reverseTunnels: true };

/** What a provider has whose sandboxes are jails. A wrapped directory is the user's own, and is never copied. */
export const jailCapabilities = (options: { readonly root?: string | undefined }): KnownCapabilities => ({
  ...hostCapabilities,
  isolation: true,
  networkPolicy: true,
  brokering: true,
  snapshots: options?.root === undefined,
});

interface Access extends Omit<ProviderResumeInput, 'id'> {
  /** The handle is only for a check by `prune`, and is no use of the sandbox. */
  readonly looking?: boolean;
  /** Variables that the sandbox does not keep. */
  readonly ownEnv?: Template['env'];
}

const open = (kind: Kind, placement: Placement, access: Access, dispose?: Opened['dispose']): Fallible<Sandbox> =>
  placement
    .connect(access.env ?? {}, access.signal, access.looking)
    .andThrough((connection) => (access.looking ? okAsync() : trackUse(placement, connection)))
    .andThrough((connection) => watchingDenials(placement, connection) ?? okAsync())
    .map((connection) =>
      sandboxHandle({
        provider: kind.name,
        capabilities: kind.driver.capabilities,
        placement,
        connection: access.ownEnv ? withOwnEnv(connection, access.ownEnv) : connection,
        approvals: kind.approvals,
        copies: copiesOf(kind, placement, access),
        dispose,
      }),
    );

const copiesOf = (kind: Kind, source: Placement, access: Access): Opened['copies'] => {
  const { copier } = source;
  return (
    copier && {
      snapshot: copier.snapshot,
      fork: ({ id = randomUUID(), env: added, signal } = {}) => {
        const env = { ...access.env, ...added };
        return lifecycle('fork', kind.name, id, () =>
          copier
            .fork(id, Object.keys(env), signal)
            .andThrough((copy) => attempt(() => inheritPlan(source, copy)).orTee(() => copy.destroy()))
            .andThen((copy) => setUpOrDiscard(kind, copy, { env, signal })),
        );
      },
    }
  );
};

/** Runs a template through a handle that exists only for that, and has no variables but the template's. */
const prepareApart = (kind: Kind, placement: Placement, preparation: Preparation): Fallible<void> =>
  open(kind, placement, { signal: preparation.signal, ownEnv: preparation.template.env }).andThen((sandbox) =>
    // Disposing lets go without marking it as kept.
    prepare(sandbox, preparation).map(async () => sandbox[Symbol.asyncDispose]()),
  );

interface Creation extends ProviderCreateInput {
  /** Rivals take it as soon as it is prepared. So that comes last, and nothing removes the sandbox after it. */
  readonly shared?: boolean;
  /** May refuse the place, before anything runs there. */
  readonly admit?: (placement: Placement) => Fallible<void>;
}

function setUp(kind: Kind, placement: Placement, input: Creation): Fallible<Sandbox> {
  const dispose: Opened['dispose'] = (sandbox, connected) =>
    destroyOrKeep(sandbox, connected ? okAsync(sandbox) : open(kind, placement, {}));
  return safeTry(async function* () {
    if (input.admit) yield* input.admit(placement);
    const preparation =
      input.template && (yield* preparationOf(kind.driver, input.template, { signal: input.signal, stored: false }));
    if (preparation?.template.env) yield* prepareApart(kind, placement, preparation);
    const sandbox = yield* open(kind, placement, input, input.shared ? undefined : dispose);
    if (input.idleStopMs !== undefined && !sandbox.capabilities.detach) return errAsync(cannotStopWhenIdle());
    if (askedLimits(input.limits) && !sandbox.capabilities.limits) return errAsync(cannotLimit(kind.name));
    if (preparation && !preparation.template.env) yield* prepare(sandbox, preparation);
    if (input.network) yield* sandbox.setNetworkPolicy({ policy: input.network });
    if (preparation && !input.shared) yield* placement.save({ prepared: true });
    yield* attempt(() => checkAborted(input.signal));
    if (input.shared) yield* placement.save({ prepared: true, kept: true });
    return ok(sandbox);
  });
}

const setUpOrDiscard = (kind: Kind, placement: Placement, input: Creation): Fallible<Sandbox> =>
  setUp(kind, placement, input).mapErr(async (error) => {
    await (placement.discard?.() ?? placement.destroy());
    return error;
  });

function create(kind: Kind, id: string, input: Creation): Fallible<Sandbox> {
  const { env = {}, ports = [], snapshot, template, network, labels, idleStopMs, signal } = input;
  const limits = askedLimits(input.limits);
  if (limits && kind.known.limits === false) return errAsync(cannotLimit(kind.name));
  const ready = { ports: [...new Set(ports)], envNames: Object.keys(env), labels, idleStopMs, limits, prepared: true };
  return safeTry(async function* () {
    const settings =
      template || input.shared ? { ...ready, prepared: false, preparer: yield* attempt(thisPreparer) } : ready;
    // Before a template that may take minutes.
    if (network)
      yield* kind.known.networkPolicy === false ? requireOpenNetwork(kind.name, network) : checkPolicy(network);
    if (snapshot !== undefined) {
      const store = yield* requireSnapshots(kind.name, kind.driver);
      return setUpOrDiscard(kind, yield* store.restore({ id, settings, signal }, snapshot), input);
    }
    const fromTemplate = kind.driver.snapshots?.fromTemplate;
    if (fromTemplate && template?.identity !== undefined) {
      const preparation = yield* preparationOf(kind.driver, template, { signal, stored: true });
      const copy = yield* fromTemplate(
        { id, settings: input.shared ? settings : ready, signal },
        { name: template.name, caches: template.caches, identity: template.identity, given: givenTo(preparation) },
        (apart) => prepareApart(kind, apart, preparation),
      );
      return setUpOrDiscard(kind, copy, { ...input, template: undefined });
    }
    return setUpOrDiscard(kind, yield* kind.driver.create(id, settings, signal, network), input);
  });
}

/** A caller that died during its template does not keep the id. */
const createOverAbandoned = (kind: Kind, id: string, input: Creation): Fallible<Sandbox> =>
  create(kind, id, input).orElse((error) =>
    error.code === 'AlreadyExists'
      ? clearAbandoned(kind.driver, id, input.signal)
          // Another `create` is clearing it too.
          .orElse((failure) => (failure.code === 'NotFound' ? okAsync(true) : errAsync(failure)))
          .andThen((cleared) => (cleared ? create(kind, id, input) : errAsync(error)))
      : errAsync(error),
  );

const reopen = (kind: Kind, placement: Placement, access: Access): Fallible<Sandbox> =>
  safeTry(async function* () {
    const { prepared, envNames } = placement.settings;
    if (!prepared) return errAsync(unprepared(placement.id, (await isAbandoned(placement)).unwrapOr(false)));
    const added = Object.keys(access.env ?? {}).filter((name) => !envNames.includes(name));
    if (added.length > 0) yield* placement.save({ envNames: [...envNames, ...added] });
    return open(kind, placement, access);
  });

const resume = (kind: Kind, input: ProviderResumeInput & Access): Fallible<Sandbox> =>
  kind.driver.find(input.id, input.signal).andThen((placement) => reopen(kind, placement, input));

async function prune(given: Kind, input: ProviderPruneInput): Promise<PruneEntry[]> {
  const kind = { ...given, driver: given.driver.forPruning?.() ?? given.driver };
  const pruning = await import('./prune/prune.ts');
  return pruning.prune({ ...kind, resume: (id) => resume(kind, { id, signal: input.signal, looking: true }) }, input);
}

/**
 * Builds the provider that users hold. A constructor does no I/O and cannot fail, so the options are
 * checked, and the driver is loaded, by each call.
 */
export function providerHandle<Options extends { readonly approvals?: Approvals | undefined }>(
  name: string,
  check: Check<Options>,
  options: Options,
  load: (options: Options) => Promise<Driver>,
  known: KnownCapabilities = plainCapabilities,
): Provider {
  const kind = (): Fallible<Kind> => {
    const problem = check(options);
    const invalid = problem ? invalidInput(name, problem) : unmatchableRule(name, options.approvals?.rules);
    if (invalid) return errAsync(invalid);
    return attempt(async () => ({ name, known, driver: await load(options), approvals: options.approvals }));
  };
  const find = ({ id, signal }: ProviderResumeInput): Fallible<Ending> =>
    kind().andThen(({ driver }) => driver.findToEnd?.(id, signal) ?? driver.find(id, signal));

  return guardProvider(guard, {
    name,
    knownCapabilities: Object.freeze({ ...known }),
    ...snapshotOperations(() => kind().andThen(({ driver }) => requireSnapshots(name, driver))),
    create: ({ id = randomUUID(), ...input } = {}) =>
      lifecycle('create', name, id, () => kind().andThen((loaded) => createOverAbandoned(loaded, id, input))),
    ensure: (input) =>
      kind().andThen((loaded) =>
        ensure(loaded.driver, input, {
          create: (admit) =>
            lifecycle('create', name, input.id, () =>
              createOverAbandoned(loaded, input.id, { ...input, shared: true, admit }),
            ),
          open: (placement) => lifecycle('resume', name, input.id, () => reopen(loaded, placement, input)),
        }),
      ),
    resume: (input) => lifecycle('resume', name, input.id, () => kind().andThen((loaded) => resume(loaded, input))),
    prune: (input) => kind().andThen((loaded) => attempt(() => prune(loaded, input))),
    list: (input) =>
      kind().andThen(({ driver }) =>
        driver.list(input?.signal, input?.labels).map((all) => labelled(all, input?.labels)),
      ),
    usage: ({ id, signal }) => kind().andThen(({ driver }) => usageFromOutside(driver, id, signal)),
    stop: (input) =>
      lifecycle('stop', name, input.id, () =>
        find(input)
          .andThrough((placement) => markKept(input.id, placement))
          .andThen((placement) => placement.stop()),
      ),
    destroy: (input) =>
      lifecycle('destroy', name, input.id, () => find(input).andThen((placement) => placement.destroy())),
  });
}

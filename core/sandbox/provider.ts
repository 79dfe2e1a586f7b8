import { randomUUID } from 'node:crypto';
import { errAsync, ok, okAsync, safeTry } from 'neverthrow';
import { unmatchableRule } from '../approvals/check-rules.ts';
import { attempt, type Fallible } from '../errors/result.ts';
import { checkAborted, SandboxError } from '../errors/sandbox-error.ts';
import { lifecycle } from '../events/channel.ts';
import { watchingDenials } from '../events/denials.ts';
import { guardProvider } from '../generated/guards.ts';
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
} from '../generated/types.ts';
import { markKept } from '../prune/keep.ts';
import { trackUse } from '../prune/use.ts';
import { requireSnapshots, snapshotOperations } from '../snapshots/operations.ts';
import { invalidInput } from '../validation/explain.ts';
import { guard } from '../validation/guard.ts';
import type { Check } from '../validation/is.ts';
import { destroyOrKeep } from './dispose.ts';
import type { Driver, Ending, Placement } from './driver.ts';
import { checkPolicy, requireOpenNetwork } from './network.ts';
import { whilePreparing } from './preparing-network.ts';
import { type Opened, sandboxHandle } from './sandbox.ts';
import { runTemplate } from './template.ts';

interface Kind {
  readonly name: string;
  readonly driver: Driver;
  readonly known: KnownCapabilities;
  readonly approvals: Approvals | undefined;
}

/** What a provider lacks unless it says otherwise. */
export const plainCapabilities = { isolation: false, networkPolicy: false, brokering: false, snapshots: false };

/** What a provider has whose sandboxes always run the host. `terminals` needs a program that a machine may lack. */
export const hostCapabilities = { detach: true, watch: true, openFiles: true, ports: true, reverseTunnels: true };

interface Access extends Omit<ProviderResumeInput, 'id'> {
  /** The handle is only for a check by `prune`, and is no use of the sandbox. */
  readonly looking?: boolean;
}

const open = (kind: Kind, placement: Placement, access: Access, dispose?: Opened['dispose']): Fallible<Sandbox> =>
  placement
    .connect(access.env ?? {}, access.signal)
    .andThrough((connection) => (access.looking ? okAsync() : trackUse(placement, connection)))
    .andThrough((connection) => watchingDenials(placement, connection) ?? okAsync())
    .map((connection) =>
      sandboxHandle({
        provider: kind.name,
        capabilities: kind.driver.capabilities,
        placement,
        connection,
        approvals: kind.approvals,
        copies: copiesOf(kind, placement, access),
        dispose,
      }),
    );

const copiesOf = (kind: Kind, { copier }: Placement, access: Access): Opened['copies'] =>
  copier && {
    snapshot: copier.snapshot,
    fork: ({ id = randomUUID(), env: added, signal } = {}) => {
      const env = { ...access.env, ...added };
      return lifecycle('fork', kind.name, id, () =>
        copier.fork(id, Object.keys(env), signal).andThen((copy) => setUpOrDiscard(kind, copy, { env, signal })),
      );
    },
  };

const prepare = (template: Template, sandbox: Sandbox, { signal }: Access, stored = false): Fallible<void> =>
  whilePreparing(sandbox, template, () => runTemplate(template, { sandbox, signal, stored }));

/** Runs a template through a handle that exists only for that. */
const prepareApart = (
  kind: Kind,
  placement: Placement,
  template: Template,
  access: Access,
  stored: boolean,
): Fallible<void> =>
  open(kind, placement, template.inheritEnv === false ? { signal: access.signal } : access).andThen((sandbox) =>
    prepare(template, sandbox, access, stored).andThen(() => sandbox.close()),
  );

function setUp(kind: Kind, placement: Placement, input: ProviderCreateInput): Fallible<Sandbox> {
  const dispose: Opened['dispose'] = (sandbox, connected) =>
    destroyOrKeep(sandbox, connected ? okAsync(sandbox) : open(kind, placement, {}));
  return safeTry(async function* () {
    const { template } = input;
    // A sandbox keeps the variables that a handle has brought.
    if (template?.inheritEnv === false) yield* prepareApart(kind, placement, template, input, false);
    const sandbox = yield* open(kind, placement, input, dispose);
    if (template && template.inheritEnv !== false) yield* prepare(template, sandbox, input);
    if (input.network) yield* sandbox.setNetworkPolicy({ policy: input.network });
    if (template) yield* placement.save({ prepared: true });
    yield* attempt(() => checkAborted(input.signal));
    return ok(sandbox);
  });
}

const setUpOrDiscard = (kind: Kind, placement: Placement, input: ProviderCreateInput): Fallible<Sandbox> =>
  setUp(kind, placement, input).mapErr(async (error) => {
    await (placement.discard?.() ?? placement.destroy());
    return error;
  });

function create(kind: Kind, id: string, input: ProviderCreateInput): Fallible<Sandbox> {
  const { env = {}, ports = [], snapshot, template, network, signal } = input;
  const settings = { ports: [...new Set(ports)], envNames: Object.keys(env), prepared: template === undefined };
  return safeTry(async function* () {
    // Before a template that may take minutes.
    if (network)
      yield* kind.known.networkPolicy === false ? requireOpenNetwork(kind.name, network) : checkPolicy(network);
    if (snapshot !== undefined) {
      const store = yield* requireSnapshots(kind.name, kind.driver);
      return setUpOrDiscard(kind, yield* store.restore({ id, settings, signal }, snapshot), input);
    }
    const fromTemplate = kind.driver.snapshots?.fromTemplate;
    if (fromTemplate && template?.identity !== undefined) {
      const copy = yield* fromTemplate(
        { id, settings: { ...settings, prepared: true }, signal },
        { ...template, identity: template.identity },
        (apart) => prepareApart(kind, apart, template, input, true),
      );
      return setUpOrDiscard(kind, copy, { ...input, template: undefined });
    }
    return setUpOrDiscard(kind, yield* kind.driver.create(id, settings, signal, network), input);
  });
}

const resume = (kind: Kind, input: ProviderResumeInput & Access): Fallible<Sandbox> =>
  safeTry(async function* () {
    const placement = yield* kind.driver.find(input.id, input.signal);
    const { prepared, envNames } = placement.settings;
    if (!prepared) {
      const message = `Sandbox "${input.id}" is still being prepared, or its creation was cut short. Wait, or destroy it.`;
      return errAsync(new SandboxError('Unavailable', message));
    }
    const added = Object.keys(input.env ?? {}).filter((name) => !envNames.includes(name));
    if (added.length > 0) yield* placement.save({ envNames: [...envNames, ...added] });
    return open(kind, placement, input);
  });

async function prune(given: Kind, input: ProviderPruneInput): Promise<PruneEntry[]> {
  const kind = { ...given, driver: given.driver.forPruning?.() ?? given.driver };
  const pruning = await import('../prune/prune.ts');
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
      lifecycle('create', name, id, () => kind().andThen((loaded) => create(loaded, id, input))),
    resume: (input) => lifecycle('resume', name, input.id, () => kind().andThen((loaded) => resume(loaded, input))),
    prune: (input) => kind().andThen((loaded) => attempt(() => prune(loaded, input))),
    list: (input) => kind().andThen(({ driver }) => driver.list(input?.signal)),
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

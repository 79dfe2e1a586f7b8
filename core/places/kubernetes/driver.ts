import { mergeListings } from '../../supervisor/store/listings.ts';
import { attempt, type Fallible } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { KubernetesOptions, Labels, SandboxRecord } from '../../support/generated/types.ts';
import type { Driver, Ending, PruneSummary } from '../../support/seam/driver.ts';
import { Cluster, type Seat } from './cluster/cluster.ts';
import type { Signal } from './cluster/kubectl.ts';
import { createPod } from './create.ts';
import { insideDriver } from './inside/driver.ts';
import { nameOf, selectorFor } from './manifests/names.ts';
import { PodPlacement } from './placement.ts';
import { type Holding, holdingOf, isDeleted, providerName, recordOf, summarize } from './record.ts';
import { clearLeftovers, deletePod, removeAll } from './removal.ts';

/** Keeps each sandbox as a claim and a pod. The cluster is the only state, so any process on any machine can go on. */
export function kubernetesDriver(options: KubernetesOptions, seat: Seat): Driver {
  const name = providerName(options);
  // This refuses the options of a jail where there is none.
  const { hasGateway = false } = insideDriver(options, () => Promise.reject());
  /** A provider that asks for isolation finds nothing else. Any other finds both kinds. */
  const finds = ({ provider }: SandboxRecord): boolean => !options.isolate || provider === name;
  let reached: Cluster | undefined;
  const reach = async (signal: Signal): Promise<Cluster> => (reached ??= await Cluster.reach(options, seat, signal));

  function missing(id: string, { kubectl }: Cluster, hint = 'List them to see those that there are.'): SandboxError {
    const message = `There is no ${name} sandbox "${id}" in the namespace ${kubectl.namespace}. ${hint}`;
    return new SandboxError('NotFound', message);
  }

  async function hold(id: string, signal: Signal): Promise<[Cluster, Holding]> {
    const cluster = await reach(signal);
    const holding = holdingOf(await cluster.look(nameOf(id), signal));
    if (holding) return [cluster, holding];
    throw missing(id, cluster);
  }

  function place(cluster: Cluster, holding: Holding): PodPlacement {
    if (isDeleted(holding.anchor)) throw missing(holding.id, cluster, 'It is being deleted.');
    const placement = new PodPlacement({ cluster, options }, holding);
    if (finds(placement.settings)) return placement;
    throw missing(holding.id, cluster, 'The one with that id has no jail.');
  }

  const locate = async (id: string, signal: Signal): Promise<PodPlacement> => place(...(await hold(id, signal)));

  /** One with a damaged record can still be ended, and so can one whose removal was cut short. */
  async function locateToEnd(id: string, signal: Signal): Promise<Ending> {
    const [cluster, holding] = await hold(id, signal);
    const placed = await attempt(() => place(cluster, holding));
    if (placed.isOk()) return placed.value;
    const { claim, pod, anchor } = holding;
    if (placed.error.code !== 'Failed' && !isDeleted(anchor)) throw placed.error;
    return {
      stop: () => attempt(() => (claim ? pod && deletePod(cluster, pod) : Promise.reject(placed.error))),
      destroy: () => attempt(() => removeAll(cluster, holding)),
    };
  }

  async function list(signal: Signal, labels: Labels | undefined): Promise<PruneSummary[]> {
    const summaries: PruneSummary[] = [];
    for (const holding of (await (await reach(signal)).list(selectorFor(labels), signal)).map(holdingOf)) {
      if (!holding || isDeleted(holding.anchor)) continue;
      const record = await attempt(() => recordOf(holding));
      if (record.isErr()) summaries.push({ id: holding.id, status: 'unreadable' });
      else if (finds(record.value.sandbox))
        summaries.push({ ...summarize(holding, record.value), kept: record.value.sandbox.kept });
    }
    return mergeListings([summaries]);
  }

  const listToPrune = (signal: Signal, labels: Labels | undefined): Fallible<PruneSummary[]> =>
    attempt(() => list(signal, labels), 'list the sandboxes');

  return {
    capabilities: { isolation: true, limits: true },
    hasGateway,
    create: (id, settings, signal) =>
      attempt(() => createPod(options, reach, id, settings, signal), `create sandbox "${id}"`),
    find: (id, signal) => attempt(() => locate(id, signal), `read sandbox "${id}"`),
    findToEnd: (id, signal) => attempt(() => locateToEnd(id, signal), `read sandbox "${id}"`),
    isPrepared: (id, signal) => attempt(async () => (await locate(id, signal)).settings.prepared),
    inspect: (id, signal) => attempt(async () => (await locate(id, signal)).inspect(signal), `read sandbox "${id}"`),
    list: (signal, labels) => listToPrune(signal, labels).map((all) => all.map(({ kept: _, ...summary }) => summary)),
    listToPrune,
    clearLeftovers: (ageMs, signal) => attempt(async () => clearLeftovers(await reach(signal), ageMs, signal), 'prune'),
  };
}

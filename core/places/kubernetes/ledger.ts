import { untilUpdated } from '../../supervisor/store/record.ts';
import { destroyed } from '../../support/errors/endings.ts';
import type { PodRecord } from '../../support/generated/types.ts';
import type { Cluster } from './cluster/cluster.ts';
import type { Signal } from './cluster/kubectl.ts';
import type { Sighting } from './cluster/objects.ts';
import { annotationsOf, type Holding, holdingWith, isDeleted, recordOf } from './record.ts';

/** One sandbox's record in the cluster. A change holds only if nobody has made another since it was read. */
export class Ledger {
  /** As they were last seen. */
  holding: Holding;
  record: PodRecord;
  readonly #cluster: Cluster;

  constructor(cluster: Cluster, holding: Holding) {
    this.#cluster = cluster;
    this.holding = holding;
    this.record = recordOf(holding);
  }

  /** Gives nothing once the sandbox's objects are gone, even if another has taken its id since. */
  async look(signal?: Signal): Promise<Holding | undefined> {
    return this.#own(await this.#cluster.look(this.holding.anchor.metadata.name, signal));
  }

  /** Throws unless the sandbox still exists. */
  async refresh(signal?: Signal): Promise<Sighting> {
    const seen = await this.#cluster.look(this.holding.anchor.metadata.name, signal);
    const holding = this.#own(seen);
    if (!holding || isDeleted(holding.anchor)) throw destroyed(this.holding.id);
    [this.holding, this.record] = [holding, recordOf(holding)];
    return seen;
  }

  /** `next` runs again if another change came between. */
  async change(next: (record: PodRecord) => PodRecord): Promise<void> {
    await untilUpdated(async () => {
      const [holding, record] = [this.holding, next(this.record)];
      const anchor = await this.#cluster.annotate(holding.anchor, annotationsOf(record));
      if (!anchor) return void (await this.refresh());
      [this.holding, this.record] = [{ ...holding, anchor }, record];
      return record.sandbox;
    });
  }

  /** Ends the sandbox, unless `isDue` fails for the record as it is at that very moment. */
  async deleteIf(isDue: (record: PodRecord) => boolean): Promise<boolean> {
    for (; isDue(this.record); await this.refresh())
      if (await this.#cluster.delete(this.holding.anchor, { unchanged: true })) return true;
    return false;
  }

  #own(seen: Sighting): Holding | undefined {
    return holdingWith(this.holding.nonce, seen);
  }
}

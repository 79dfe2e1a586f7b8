import { randomUUID } from 'node:crypto';
import { errAsync, okAsync } from 'neverthrow';
import { brokenProtocol } from '../../machine/host/client/calls.ts';
import { withChange } from '../../supervisor/store/record.ts';
import { stopped } from '../../support/errors/endings.ts';
import { attempt, type Fallible, unlessAborted, unwrap, whenMissing } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { Hello, PodRecord, SandboxRecord, Usage } from '../../support/generated/types.ts';
import type { Connection, Driver, Placement, RemovalClaim, Settings } from '../../support/seam/driver.ts';
import type { Signal } from './cluster/kubectl.ts';
import type { Pod, Sighting } from './cluster/objects.ts';
import { podDial } from './inside/dial.ts';
import { insideDriver } from './inside/driver.ts';
import { Ledger } from './ledger.ts';
import {
  birthOf,
  directoryOf,
  type Holding,
  hasLostFiles,
  isBeingPrepared,
  isDeleted,
  isOver,
  isUp,
  lastUseOf,
  rootOf,
} from './record.ts';
import { deletePod, removeAll } from './removal.ts';
import { startPod, type Venue } from './start.ts';

/** A pod that is broken must still go, so its processes get only this long to be ended in good order. */
const courtesyMs = 10_000;
const connectAttempts = 3;
/** Those of killed callers would pile up. Dropping one cancels it, which is safe. */
const mostRemovers = 8;

const now = (): string => new Date().toISOString();

/** A sandbox in a cluster. The cluster keeps its record, and each of its pods its directory. */
export class PodPlacement implements Placement {
  readonly id: string;
  readonly root: string;
  readonly connectUnconfined?: (signal: Signal) => Fallible<Connection>;
  readonly #venue: Venue;
  readonly #ledger: Ledger;
  /** The sandbox's directory, through the pod that was last entered. */
  #inside: { readonly pod: Pod; readonly placement: Placement } | undefined;
  /** Saves the cluster a request right after the sandbox was found or made. */
  #justSeen = true;
  /** What `create` has achieved. Every later change stores it too, so it takes no request of its own. */
  #achieved: Partial<SandboxRecord> = {};

  constructor(venue: Venue, holding: Holding) {
    this.#venue = venue;
    this.#ledger = new Ledger(venue.cluster, holding);
    this.id = holding.id;
    this.root = rootOf(holding.id);
    if (!this.#isJailed) return;
    this.connectUnconfined = (signal) => this.#inside?.placement.connectUnconfined?.(signal) ?? errAsync(stopped());
  }

  /** The gateway reads a jail's policy on the volume, so that is where it is kept. */
  get settings(): SandboxRecord {
    const { network, admitted } = (this.#isJailed && this.#inside?.placement.settings) || {};
    return { ...withChange(this.#ledger.record.sandbox, this.#achieved), network, admitted };
  }

  get #isJailed(): boolean {
    return this.#ledger.record.pod.isolate === true;
  }

  /** Starts the first pod, and makes the sandbox's directory. */
  async furnish({ envNames, prepared, idleStopMs }: Settings, signal: Signal): Promise<void> {
    const pod = await startPod(this.#venue, this.#ledger.record, this.#ledger.holding, signal);
    const settings = { ports: [], envNames, prepared, idleStopMs };
    // Binding has changed the claim.
    const [placement] = await Promise.all([
      unwrap(this.#driverIn(pod).create(this.id, settings, signal)),
      this.#ledger.refresh(signal),
    ]);
    this.#inside = { pod, placement };
    this.#achieved = { createdAt: birthOf(this.#ledger.record, pod), ...(prepared && { prepared }) };
  }

  checkEscalation(): void {
    this.#inside?.placement.checkEscalation?.();
  }

  save(change: Partial<Settings>): Fallible<void> {
    return attempt(async () => {
      // This also flushes what the template has made.
      if (change.prepared && this.#inside) await unwrap(this.#inside.placement.save({ prepared: true }));
      await this.#change((record) => ({ ...record, sandbox: withChange(record.sandbox, change) }));
    }, `update sandbox "${this.id}"`);
  }

  connect(env: Hello['env'], signal: Signal, looking?: boolean): Fallible<Connection> {
    return attempt(async () => {
      for (let tries = 1; ; tries += 1) {
        const seen = await this.#see(signal);
        const pod = await startPod(this.#venue, this.#ledger.record, seen, signal);
        const connected = await attempt(() => this.#connectIn(pod, env, signal, looking));
        if (connected.isOk()) return connected.value;
        const mayPass = connected.error.retryable || connected.error.code === 'ConnectionLost';
        if (!mayPass || tries === connectAttempts) throw connected.error;
        // A pod can end for idleness just as it is called, and its status tells of that a little later.
        await this.#venue.cluster.watch(pod, 2, signal, isOver);
      }
    }, `start sandbox "${this.id}"`);
  }

  noteUse(): Fallible<void> {
    return attempt(async () => {
      // Without Node, nothing else tells the pod of a use.
      const told = this.#inside?.placement.noteUse?.();
      await this.#change((record) => ({ ...record, usedAt: now(), removers: undefined, stopped: undefined }));
      await told;
    }, `open sandbox "${this.id}"`);
  }

  claimRemoval(): Fallible<RemovalClaim> {
    const [ledger, remover] = [this.#ledger, randomUUID()];
    const isHeld = ({ removers }: PodRecord): boolean => removers?.includes(remover) === true;
    return attempt(async () => {
      await this.#change((record) => ({
        ...record,
        removers: [...(record.removers ?? []), remover].slice(-mostRemovers),
      }));
      await this.#see(undefined);
      const { pod } = ledger.holding;
      const inside = this.settings.prepared && isUp(pod) ? await this.#enter(pod, undefined) : undefined;
      const within = inside?.claimRemoval && (await unwrap(inside.claimRemoval()));
      const noted = Math.max(0, Date.now() - lastUseOf(ledger.record, pod));
      let won = false;
      return {
        idleMs: Math.min(noted, within?.idleMs ?? noted),
        isInUse: () => within?.isInUse() ?? okAsync(isBeingPrepared(ledger.record)),
        endProcesses: () => inside?.stop() ?? okAsync(),
        commit: () => attempt(async () => (won ||= await ledger.deleteIf(isHeld))),
        release: () =>
          attempt(async () => {
            if (won) return;
            await within?.release();
            await this.#change((record) => ({
              ...record,
              removers: record.removers?.filter((one) => one !== remover),
            }));
          }).orElse(whenMissing(undefined)),
      };
    }, `remove sandbox "${this.id}"`);
  }

  /** A pod that only waits for its next caller does not count as running. */
  async inspect(signal: Signal): Promise<{ running: boolean; record: SandboxRecord }> {
    const [{ holding }, record] = [this.#ledger, this.settings];
    const { pod } = holding;
    if (!record.prepared) return { running: isBeingPrepared(this.#ledger.record), record };
    // One that has lost its files holds no work to look at, like one that was never prepared.
    if (!isUp(pod)) return { running: false, record: { ...record, prepared: !hasLostFiles(holding) } };
    const seen = this.#driverIn(pod).inspect?.(this.id, signal);
    const running = seen !== undefined && (await unwrap(seen)).running;
    // A handle writes to the record before it lets go.
    await this.#ledger.refresh(signal);
    return { running, record: this.settings };
  }

  usage(signal: Signal): Fallible<Usage> {
    return attempt(async () => {
      await this.#see(signal);
      const { pod } = this.#ledger.holding;
      if (!isUp(pod)) return { memoryBytes: 0, cpuMs: 0 };
      const measured = (await this.#enter(pod, signal)).usage?.(signal);
      return measured ? unwrap(measured) : {};
    }, `measure sandbox "${this.id}"`);
  }

  stop(): Fallible<void> {
    return attempt(async () => {
      const holding = await this.#ledger.look();
      if (!holding?.pod || isDeleted(holding.anchor)) return;
      const { claim, pod } = holding;
      // An ephemeral volume would go with the pod, so only the processes end.
      if (!claim && isUp(pod)) await unwrap((await this.#enter(pod, undefined)).stop());
      else await this.#endProcesses(pod);
      const note = (record: PodRecord): PodRecord => ({
        ...record,
        usedAt: isUp(pod) ? now() : new Date(lastUseOf(record, pod)).toISOString(),
        ...(!claim && { stopped: true }),
      });
      const noted = attempt(() => this.#change(note)).orElse(whenMissing(undefined));
      await Promise.all([unwrap(noted), claim && deletePod(this.#venue.cluster, pod)]);
    }, `stop sandbox "${this.id}"`);
  }

  destroy(): Fallible<void> {
    return attempt(async () => {
      const holding = await this.#ledger.look();
      if (holding) await removeAll(this.#venue.cluster, holding, () => this.#endProcesses(holding.pod));
    }, `remove sandbox "${this.id}"`);
  }

  async #change(next: (record: PodRecord) => PodRecord): Promise<void> {
    await this.#ledger.change((record) => next({ ...record, sandbox: withChange(record.sandbox, this.#achieved) }));
  }

  async #see(signal: Signal): Promise<Sighting> {
    const justSeen = this.#justSeen;
    this.#justSeen = false;
    return justSeen ? this.#ledger.holding : this.#ledger.refresh(signal);
  }

  #driverIn(pod: Pod): Driver {
    const dial = podDial(this.#venue.cluster, pod, !this.#ledger.holding.claim);
    return insideDriver({ ...this.#venue.options, isolate: this.#isJailed }, dial);
  }

  async #enter(pod: Pod, signal: Signal): Promise<Placement> {
    if (this.#inside?.pod.metadata.uid === pod.metadata.uid) return this.#inside.placement;
    const found = await this.#driverIn(pod).find(this.id, signal);
    if (found.isErr() && found.error.code !== 'NotFound') throw found.error;
    if (found.isErr()) {
      const message = `The volume of sandbox "${this.id}" no longer has ${directoryOf(this.id)}. Restore that, or destroy the sandbox.`;
      throw new SandboxError('NotFound', message, { cause: found.error });
    }
    this.#inside = { pod, placement: found.value };
    return found.value;
  }

  async #connectIn(pod: Pod, env: Hello['env'], signal: Signal, looking: boolean | undefined): Promise<Connection> {
    const inside = await this.#enter(pod, signal);
    const { envNames } = this.settings;
    if (envNames.some((name) => !inside.settings.envNames.includes(name))) await unwrap(inside.save({ envNames }));
    const connection = await unwrap(inside.connect(env, signal, looking));
    if (this.#isJailed || !connection.network) return connection;
    // Without a jail the supervisor is the sandbox's to rewrite, and must not be handed secrets.
    const error = brokenProtocol(new Error('It offers a gateway, and has no jail.'));
    connection.close(error);
    throw error;
  }

  /** So that callers hear how their processes ended, and that this is a stop. */
  async #endProcesses(pod: Pod | undefined): Promise<void> {
    if (!isUp(pod)) return;
    const signal = AbortSignal.timeout(courtesyMs);
    const ended = attempt(() => this.#enter(pod, signal)).andThen((inside) => inside.stop());
    await unlessAborted(ended, signal);
  }
}

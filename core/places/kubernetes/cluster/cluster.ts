import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../../support/errors/convert.ts';
import { attempt } from '../../../support/errors/result.ts';
import { checkAborted, SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { KubernetesOptions } from '../../../support/generated/types.ts';
import type { Fields } from '../manifests/merge.ts';
import type { ClusterEvent } from '../trouble/objects.ts';
import { type Asking, Kubectl, rawGet, type Signal } from './kubectl.ts';
import type { Sighting, Stored } from './objects.ts';

export const pause = (ms: number, signal: Signal): Promise<void> =>
  sleep(ms, undefined, { signal }).catch(() => checkAborted(signal));

/** Whether the API server refused with one of its own reasons, such as `Conflict`. */
const refusedAs = (error: unknown, ...reasons: string[]): boolean =>
  SandboxError.isInstance(error) && reasons.includes(String(error.details.reason));

/** Where a provider first got an answer. It stays there, or a later call by id could end another cluster's sandbox. */
export interface Seat {
  taken?: Pick<Kubectl, 'context' | 'namespace'>;
}

/** The pods and claims of one namespace. Every change names its object by UID, so a namesake is never touched. */
export class Cluster {
  readonly kubectl: Kubectl;
  readonly #graceMs: number;
  readonly #seat: Seat;
  #hasAnswered = false;

  static async reach(options: KubernetesOptions, seat: Seat, signal: Signal): Promise<Cluster> {
    const kubectl = await Kubectl.settle({ ...options, ...seat.taken }, signal);
    return new Cluster(kubectl, options.reconnectGraceMs ?? 60_000, seat);
  }

  private constructor(kubectl: Kubectl, graceMs: number, seat: Seat) {
    this.kubectl = kubectl;
    this.#graceMs = graceMs;
    this.#seat = seat;
  }

  async look(name: string, signal?: Signal): Promise<Sighting> {
    return (await this.#get([name, '--ignore-not-found'], { signal })).get(name) ?? {};
  }

  /** Two requests, however many there are. */
  async list(selector: string, signal: Signal): Promise<Sighting[]> {
    return [
      ...(await this.#get([`--selector=${selector}`, '--chunk-size=0'], { signal, timeoutMs: 120_000 })).values(),
    ];
  }

  /** They only explain, so there are none where they cannot be read. */
  async events(name: string, signal: Signal): Promise<ClusterEvent[]> {
    const url = `${this.#url('Event')}?fieldSelector=involvedObject.name%3D${name}`;
    const found = await attempt(async () => JSON.parse(await this.kubectl.ask(rawGet(url), { signal })).items);
    return found.unwrapOr(undefined) ?? [];
  }

  /** Gives nothing if the name is taken, perhaps by a try whose answer was lost. No signal may hide what it has made. */
  create<T extends Stored>(kind: T['kind'], manifest: Fields): Promise<T | undefined> {
    return this.#send('create', `${this.#url(kind)}?fieldValidation=Strict`, manifest, 'AlreadyExists');
  }

  /** Gives nothing if the object has changed or gone since it was read. */
  annotate<T extends Stored>(object: T, added: Readonly<Record<string, string>>): Promise<T | undefined> {
    const metadata = { ...object.metadata, annotations: { ...object.metadata.annotations, ...added } };
    return this.#send('replace', this.#urlOf(object), { ...object, metadata }, 'Conflict', 'NotFound');
  }

  /** Begins the deletion. Gives nothing if the object is gone, or with `unchanged` if it has changed since it was read. */
  async delete(object: Stored, { unchanged = false } = {}): Promise<unknown> {
    const { uid, resourceVersion } = object.metadata;
    const preconditions = { uid, ...(unchanged && { resourceVersion }) };
    const options = { apiVersion: 'v1', kind: 'DeleteOptions', preconditions };
    return this.#send('delete', this.#urlOf(object), options, 'Conflict', 'NotFound');
  }

  /** Waits for at most `seconds`. Gives the version that `isEnough` has accepted, or `gone`, or else nothing. */
  async watch<T extends Stored>(
    object: T,
    seconds: number,
    signal: Signal,
    isEnough: (latest: T) => boolean = () => false,
  ): Promise<T | 'gone' | undefined> {
    const { name, uid, resourceVersion = '' } = object.metadata;
    const query = { watch: '1', fieldSelector: `metadata.name=${name}`, resourceVersion, timeoutSeconds: `${seconds}` };
    const url = `${this.#url(object.kind)}?${new URLSearchParams(query)}`;
    const until = performance.now() + 500;
    let outcome: T | 'gone' | undefined;
    const asking = { signal, timeoutMs: (seconds + 10) * 1000 };
    const watched = await attempt(() =>
      this.kubectl.follow(rawGet(url), asking, (line) => {
        const event: { type: string; object: T } = JSON.parse(line);
        if (outcome || event.type === 'ERROR') return true;
        if (event.type === 'DELETED' || event.object.metadata.uid !== uid) outcome = 'gone';
        else if (isEnough(event.object)) outcome = event.object;
        return outcome !== undefined;
      }),
    );
    // The caller looks again, which tells what is wrong. It must not spin while the API server is away.
    if (!outcome) await pause(Math.max(watched.isErr() ? 200 : 0, until - performance.now()), signal);
    return outcome;
  }

  #url(kind: string): string {
    return `/api/v1/namespaces/${encodeURIComponent(this.kubectl.namespace)}/${kind.toLowerCase()}s`;
  }

  #urlOf({ kind, metadata }: Stored): string {
    return `${this.#url(kind)}/${metadata.name}`;
  }

  async #get(args: readonly string[], asking: Asking): Promise<Map<string, Sighting>> {
    const text = await this.#ask(['get', 'persistentvolumeclaims,pods', ...args, '-o', 'json'], asking);
    const answer = text.trim() === '' ? { items: [] } : JSON.parse(text);
    const objects: Stored[] = answer.items ?? [answer];
    const sightings = new Map<string, Sighting>();
    for (const object of objects) {
      const { name } = object.metadata;
      sightings.set(name, { ...sightings.get(name), ...(object.kind === 'Pod' ? { pod: object } : { claim: object }) });
    }
    return sightings;
  }

  #send<T>(verb: string, url: string, body: object, ...harmless: string[]): Promise<T | undefined> {
    // Without the flag, `replace` downloads the API's schema.
    const args = [verb, '--raw', url, '-f', '-', ...(verb === 'replace' ? ['--validate=false'] : [])];
    const send = (...more: string[]): Promise<string> => this.#ask([...args, ...more], { stdin: JSON.stringify(body) });
    // A kuberc may have `delete` ask first. An old kubectl lacks the flag that undoes this.
    const unasked = (error: unknown): Promise<string> =>
      messageOf(error).includes('--interactive') ? send('--interactive=false') : Promise.reject(error);
    return send()
      .catch(unasked)
      .then(JSON.parse, (error) => (refusedAs(error, ...harmless) ? undefined : Promise.reject(error)));
  }

  /** A cluster that has never answered fails at once. One that goes away in the middle of things is waited for. */
  async #ask(args: readonly string[], asking: Asking): Promise<string> {
    const deadline = performance.now() + (this.#hasAnswered ? this.#graceMs : 0);
    let awayAt = Number.NEGATIVE_INFINITY;
    for (let pauseMs = 100; ; pauseMs = Math.min(pauseMs * 2, 2000)) {
      const answer = await attempt(() => this.kubectl.ask(args, asking));
      if (answer.isOk()) {
        this.#hasAnswered = true;
        this.#seat.taken ??= { context: this.kubectl.context, namespace: this.kubectl.namespace };
        return answer.value;
      }
      const [{ error }, now] = [answer, performance.now()];
      if (error.code === 'Unavailable' && error.retryable && !refusedAs(error, 'Conflict')) awayAt = now;
      // An API server that has just started forbids everything until it has read its roles.
      const mayPass = awayAt === now || (error.code === 'PermissionDenied' && now - awayAt < 5000);
      if (!mayPass || now >= deadline) throw error;
      await pause(pauseMs, asking.signal);
    }
  }
}

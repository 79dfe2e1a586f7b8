import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { mergeListings } from '../../supervisor/store/listings.ts';
import { readRecord, recordFormat, safestSettings, summaryOf } from '../../supervisor/store/record.ts';
import { createSandbox, directoryNames, layOut, type StoredSandbox } from '../../supervisor/store/store.ts';
import { attempt } from '../../support/errors/result.ts';
import { checkAborted } from '../../support/errors/sandbox-error.ts';
import { warn } from '../../support/errors/warn.ts';
import { sandboxRecord } from '../../support/generated/checks.ts';
import type { EngineAddress, SandboxRecord, SandboxSummary } from '../../support/generated/types.ts';
import { providerName } from './create.ts';
import { chooseEngine } from './engine/choose.ts';
import { engineArgv } from './engine/command.ts';
import { bears, type Inspected, inspect, labelled } from './engine/inspect.ts';
import { root } from './inside/paths.ts';
import { lastUseOf } from './last-use.ts';
import { identityOf, label, proofOf } from './marks.ts';
import type { Yard } from './placement.ts';

const keyOf = (engine: EngineAddress): string => engineArgv(engine).join('\0');

/** A container of this store that no record names. */
export interface Stray {
  /** Made up from its labels. It has no network and counts as kept, since nobody knows better. */
  readonly record: SandboxRecord & Required<Pick<SandboxRecord, 'container'>>;
  readonly container: Inspected;
  /** Its removal was decided, and then cut short. */
  readonly doomed: boolean;
}

export interface Census {
  readonly sandboxes: readonly StoredSandbox[];
  readonly unreadable: readonly string[];
  readonly strays: readonly Stray[];
  /** Those that answered, each with the store's containers. */
  readonly engines: ReadonlyMap<string, { engine: EngineAddress; containers: readonly Inspected[] }>;
}

async function readRecords(store: string): Promise<Pick<Census, 'sandboxes' | 'unreadable'>> {
  const [sandboxes, unreadable]: [StoredSandbox[], string[]] = [[], []];
  for (const id of (await directoryNames(store)).filter((name) => !name.startsWith('.'))) {
    const found = await attempt(() => readRecord(join(store, id)));
    if (found.isErr()) unreadable.push(id);
    else if (found.value?.id === id && found.value.provider === providerName)
      sandboxes.push(layOut(join(store, id), found.value));
  }
  return { sandboxes, unreadable };
}

/** A removal is decided by moving the record into a claim. See `supervisor/store/removal.ts`. */
async function isDoomed(store: string, nonce: string): Promise<boolean> {
  const claimed = await readdir(join(store, `.old-${nonce}`), { recursive: true }).catch(() => []);
  return claimed.some((path) => path.endsWith('/sandbox'));
}

async function strayOf(store: string, engine: EngineAddress, container: Inspected): Promise<Stray[]> {
  const { [label.id]: id = '', [label.nonce]: nonce = '' } = container.labels;
  const where = { engine, image: container.image, copies: [], id: container.id };
  const birth = { id, nonce, provider: providerName, createdAt: new Date(container.createdAt || 0).toISOString() };
  const record = { format: recordFormat, ...birth, ...safestSettings, container: where } as const;
  if (sandboxRecord(record)) return [];
  // A record comes before its container, so one that was made meanwhile is there by now.
  const current = await attempt(() => readRecord(join(store, id)));
  if (current.isErr() || current.value?.nonce === nonce) return [];
  return [{ record, container, doomed: await isDoomed(store, nonce) }];
}

/** Asks each engine that a record names, and the provider's own, in two calls each. */
export async function takeCensus({ store, options }: Yard, signal: AbortSignal | undefined): Promise<Census> {
  const [records, identity] = await Promise.all([readRecords(store), identityOf(store)]);
  const engines = new Map<string, { engine: EngineAddress; containers: Inspected[] }>();
  if (identity === undefined) return { ...records, strays: [], engines };
  const named = records.sandboxes.flatMap(({ record }) => record.container?.engine ?? []);
  const usual = await attempt(() => chooseEngine(options.engine, signal));
  const all = [...named, ...(usual.isOk() ? [usual.value] : [])];
  const strays = new Map<string, Stray>();
  for (const [key, engine] of new Map(all.map((one) => [keyOf(one), one]))) {
    const containers = await attempt(() => labelled(engine, 'container', { [label.store]: identity }, signal));
    checkAborted(signal);
    if (containers.isOk()) engines.set(key, { engine, containers: containers.value });
    else if (named.some((one) => keyOf(one) === key))
      warn(`Its sandboxes are listed as stopped, since ${containers.error.message}`, 'SANDBAY_ENGINE');
    for (const container of containers.unwrapOr([]))
      if (!records.sandboxes.some(({ record }) => bears(container, proofOf(record))))
        for (const stray of await strayOf(store, engine, container)) strays.set(container.id, stray);
  }
  return { ...records, strays: [...strays.values()], engines };
}

export async function listSandboxes(yard: Yard, signal: AbortSignal | undefined): Promise<SandboxSummary[]> {
  const { sandboxes, unreadable, strays, engines } = await takeCensus(yard, signal);
  const recorded = sandboxes.map((stored): SandboxSummary => {
    const { record } = stored;
    const answer = record.container && engines.get(keyOf(record.container.engine));
    const container = answer?.containers.find((one) => bears(one, proofOf(record)));
    const summary = summaryOf(record, root, container?.running === true, lastUseOf(stored, container?.finishedAt));
    return answer && !container && record.prepared ? { ...summary, status: 'unreadable' } : summary;
  });
  const all: SandboxSummary[] = [
    ...strays.flatMap(({ record, container, doomed }) => (doomed ? [] : summaryOf(record, root, container.running, 0))),
    ...unreadable.map((id) => ({ id, status: 'unreadable' as const })),
    ...recorded,
  ];
  return mergeListings([all]);
}

/** Gives a container that has lost its record a new one. */
export async function adopt(yard: Yard, id: string, signal: AbortSignal | undefined): Promise<void> {
  const identity = await identityOf(yard.store);
  if (identity === undefined) return;
  const found = await attempt(async () => {
    const engine = await chooseEngine(yard.options.engine, signal);
    const [container] = await labelled(engine, 'container', { [label.store]: identity, [label.id]: id }, signal);
    return container ? strayOf(yard.store, engine, container) : [];
  });
  checkAborted(signal);
  const [stray] = found.unwrapOr([]);
  if (!stray || stray.doomed) return;
  // A destroy that ended meanwhile has removed the container before the record.
  if ((await inspect(stray.record.container.engine, 'container', [stray.container.id], signal)).length === 0) return;
  const made = await attempt(() => createSandbox(yard.store, stray.record, { folders: [] }));
  if (made.isErr() && made.error.code !== 'AlreadyExists') throw made.error;
}

import { attempt, type Fallible, unwrap } from '../../support/errors/result.ts';
import { checkAborted, type SandboxError } from '../../support/errors/sandbox-error.ts';
import { lifecycle } from '../../support/events/channel.ts';
import type { ProviderPruneInput, PruneEntry, Sandbox, SandboxSummary } from '../../support/generated/types.ts';
import type { Driver, Ending, PruneSummary, RemovalClaim } from '../../support/seam/driver.ts';
import { type Remover, saveBeforeRemoval } from '../../workspace/saved/before-removal.ts';
import { mustKeep } from '../../workspace/saved/findings.ts';
import { labelled } from '../labels.ts';

export interface Pruner {
  readonly name: string;
  readonly driver: Driver;
  resume(id: string): Fallible<Sandbox>;
}

type Verdict = Pick<PruneEntry, 'outcome' | 'detail'>;

/** Making a sandbox or its socket takes no lock, but far less time than this. */
const youngestLeftoverMs = 60_000;

const unknown = (detail: string): Verdict => ({ outcome: 'unknown', detail });

const namesake = unknown('Another sandbox has just taken its id.');

const notDestroyed = ({ code, message }: SandboxError): Verdict =>
  code === 'NotFound' ? { outcome: 'removed' } : { outcome: 'failed', detail: message };

async function hasUnread(sandbox: Sandbox, remover: Remover): Promise<boolean> {
  // Disposing lets go without marking it as kept. A stop could end the work of someone who has just resumed it.
  const looked = saveBeforeRemoval(sandbox, remover).map(mustKeep);
  return unwrap(looked).finally(() => sandbox[Symbol.asyncDispose]());
}

/** Looks afresh, since the list may be minutes old by now. */
async function reasonToSkip(
  { name, driver, resume }: Pruner,
  { id, createdAt }: SandboxSummary,
  { includeKept, signal }: ProviderPruneInput,
  claim: RemovalClaim | undefined,
): Promise<Verdict | undefined> {
  if (!driver.inspect) return unknown(`\`${name}\` cannot tell whether it is in use.`);
  const { running, record } = await unwrap(driver.inspect(id, signal));
  if (includeKept && claim ? await unwrap(claim.isInUse()) : running) return { outcome: 'running' };
  if (record.kept && !includeKept) return { outcome: 'kept' };
  if (record.createdAt !== createdAt) return namesake;
  // Nobody has worked in one whose `create` never returned.
  if (!record.prepared) return undefined;
  const remover = record.kept || running ? 'pruneKept' : 'prune';
  return (await hasUnread(await unwrap(resume(id)), remover)) ? { outcome: 'unread' } : undefined;
}

/** Force covers only what is old enough, which a sandbox that has taken the id since the list was made is not. */
async function reasonDespiteForce(
  { driver }: Pruner,
  { id, createdAt }: SandboxSummary,
  { signal }: ProviderPruneInput,
): Promise<Verdict | undefined> {
  const now = await driver.inspect?.(id, signal);
  return now?.isOk() && now.value.record.createdAt !== createdAt ? namesake : undefined;
}

/** Every check runs under a claim that a `resume` cancels. Gives nothing for a sandbox that was used too recently. */
async function clear(pruner: Pruner, summary: PruneSummary, input: ProviderPruneInput): Promise<Verdict | undefined> {
  const { name, driver } = pruner;
  const { force, includeKept, olderThanMs, signal } = input;
  const { id, kept, status } = summary;
  const listedIdleMs = (): number => Math.max(0, Date.now() - Date.parse(summary.usedAt ?? ''));
  if (driver.listToPrune && listedIdleMs() < olderThanMs) return undefined;
  if (kept && status === 'stopped' && !includeKept && !force) return { outcome: 'kept' };
  const ending: Ending = await unwrap(driver.findToEnd?.(id, signal) ?? driver.find(id, signal));
  const claimed = await ending.claimRemoval?.();
  // A machine that is stopped or broken takes no claim, and only force removes it.
  const claim = claimed?.unwrapOr(undefined);
  try {
    if ((claim?.idleMs ?? listedIdleMs()) < olderThanMs) return undefined;
    const skipped = await (force ? reasonDespiteForce : reasonToSkip)(pruner, summary, input, claim);
    if (skipped) return skipped;
    if (claimed?.isErr() && !force) throw claimed.error;
    checkAborted(signal);
    if (claim && !(await unwrap(claim.commit()))) return { outcome: 'running' };
  } finally {
    await claim?.release();
  }
  const destroyed = await lifecycle('destroy', name, id, () => ending.destroy());
  return destroyed.isOk() ? { outcome: 'removed' } : notDestroyed(destroyed.error);
}

/** One that cannot be checked or removed does not hold up the rest. */
export async function prune(pruner: Pruner, input: ProviderPruneInput): Promise<PruneEntry[]> {
  const { olderThanMs, labels = {}, signal } = input;
  const latest = Date.now() - olderThanMs;
  const entries: PruneEntry[] = [];
  const listed = pruner.driver.listToPrune?.(signal, labels) ?? pruner.driver.list(signal, labels);
  for (const summary of labelled(await unwrap(listed), labels)) {
    const born = Date.parse(summary.createdAt ?? '');
    if (born > latest) continue;
    const verdict = Number.isNaN(born)
      ? unknown('Its record cannot be read, so its age is not known.')
      : await attempt(() => clear(pruner, summary, input)).match(
          (cleared) => cleared,
          (error) => (input.force ? notDestroyed(error) : unknown(error.message)),
        );
    checkAborted(signal);
    if (verdict) entries.push({ kind: 'sandbox', name: summary.id, ...verdict });
  }
  checkAborted(signal);
  if (Object.keys(labels).length > 0) return entries;
  const leftovers = pruner.driver.clearLeftovers?.(Math.max(olderThanMs, youngestLeftoverMs), signal);
  return [...entries, ...(leftovers ? await unwrap(leftovers) : [])];
}

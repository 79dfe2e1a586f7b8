import { randomUUID } from 'node:crypto';
import { thisPreparer } from '../../sandbox/abandoned.ts';
import { renewalMs } from '../../sandbox/prune/use.ts';
import { recordFormat } from '../../supervisor/store/record.ts';
import { createSandbox, type StoredSandbox } from '../../supervisor/store/store.ts';
import { unwrap } from '../../support/errors/result.ts';
import { checkAborted, SandboxError } from '../../support/errors/sandbox-error.ts';
import { cleanUp } from '../../support/errors/warn.ts';
import type { SandboxRecord } from '../../support/generated/types.ts';
import type { Settings } from '../../support/seam/driver.ts';
import { Box, type Whereabouts, whereabouts } from './box.ts';
import { attemptOn, type Outcome, refusal, saysMissing } from './engine/command.ts';
import { runArguments } from './engine/run-arguments.ts';
import { cannotLimit } from './inside/limits.ts';
import { ensureIdentity, label, proofOf } from './marks.ts';
import { preloadNetwork } from './network/gateway.ts';
import { ContainerPlacement, type Yard } from './placement.ts';
import { noteUntouched } from './untouched.ts';

export const providerName = 'container';

/** An engine that is cut off in `run` may still make the container, after the clean-up has looked for it. */
const abortGraceMs = 10_000;

export const newRecord = (id: string, settings: Settings, container: Whereabouts): SandboxRecord => ({
  ...settings,
  ...{ format: recordFormat, id, provider: providerName, nonce: randomUUID(), createdAt: new Date().toISOString() },
  container,
});

async function run(store: string, stored: StoredSandbox, signal: AbortSignal | undefined): Promise<Outcome> {
  const [{ record }, { engine, image }] = [stored, whereabouts(stored)];
  const marks = { [label.store]: await ensureIdentity(store), ...proofOf(record) };
  const name = `sandbay-${record.id}-${record.nonce.slice(0, 8)}`;
  checkAborted(signal);
  const late = new AbortController();
  const giveUp = (): void => void setTimeout(() => late.abort(), abortGraceMs).unref();
  signal?.addEventListener('abort', giveUp);
  const running = attemptOn(engine, runArguments(engine, { name, image, marks, limits: record.limits }), {
    signal: late.signal,
  });
  // This process would only wait meanwhile.
  preloadNetwork();
  return running.finally(() => signal?.removeEventListener('abort', giveUp));
}

interface Making {
  readonly signal: AbortSignal | undefined;
  /** Makes the image once the id is taken. */
  readonly before?: () => Promise<void>;
  /** Fetches an image that the engine lacks, or throws. */
  readonly whenMissing?: () => Promise<void>;
}

/**
 * The record comes first, and counts as unprepared until it names its container. So whatever a killed caller leaves
 * is a sandbox that `prune` removes, and that the next `create` of the id replaces.
 */
export async function createContainer(yard: Yard, record: SandboxRecord, making: Making): Promise<ContainerPlacement> {
  const { signal, before, whenMissing } = making;
  const claim = { ...record, prepared: false, preparer: thisPreparer() };
  const stored = await createSandbox(yard.store, claim, { folders: [] });
  const claimed = new ContainerPlacement(stored, yard);
  const where = whereabouts(stored);
  const renewal = setInterval(() => void claimed.noteUse(), renewalMs).unref();
  let mayExist = false;
  try {
    await before?.();
    if (where.copies.length === 0) await noteUntouched(stored);
    let outcome = await run(yard.store, stored, signal);
    if (!outcome.succeeded && saysMissing(outcome) && whenMissing) {
      await whenMissing();
      outcome = await run(yard.store, stored, signal);
    }
    mayExist = true;
    checkAborted(signal);
    const [id] = /^[0-9a-f]{64}$/m.exec(outcome.stdout) ?? [];
    if (!outcome.succeeded || id === undefined) {
      if (record.limits && /cgroup|controller|cpus|swap/i.test(outcome.complaint)) throw cannotLimit(outcome.complaint);
      throw refusal(where.engine, `start a container of ${where.image}`, outcome);
    }
    const placement = new ContainerPlacement(stored, yard, new Box(where.engine, id));
    await unwrap(placement.save({ container: { ...where, id }, prepared: record.prepared }));
    return placement;
  } catch (error) {
    // An engine that never answered has nothing to remove.
    await cleanUp(`Sandbox "${record.id}"`, () => (mayExist ? unwrap(claimed.destroy()) : claimed.forget()));
    throw error;
  } finally {
    clearInterval(renewal);
  }
}

export function requireImage({ image }: Yard['options']): string {
  if (image !== undefined) return image;
  const message = 'A new container needs an image. Give `container` the option `image`, such as "node:24".';
  throw new SandboxError('InvalidInput', message, { details: { field: 'image' } });
}

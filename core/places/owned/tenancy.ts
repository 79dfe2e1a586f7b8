import { attempt, unwrap } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { warn } from '../../support/errors/warn.ts';
import type { Fleet, Unit } from './seam.ts';

export type How = 'stop' | 'destroy';

/** What tells a sandbox from a later one with its id: the nonce of its record, and the times that its claim may hold. */
export interface Proof {
  readonly nonce: string | undefined;
  readonly claimedAt: readonly (string | undefined)[];
  /** The handle has taken the record away itself, by a removal or by a destroy that then failed. */
  ousted?: boolean;
}

export const isRunning = (unit: Unit): boolean => (unit.state?.() ?? 'running') === 'running';

export const cannot = (name: string, what: string): SandboxError =>
  new SandboxError('Unsupported', `The ${name} provider cannot ${what}.`);

/** How a machine is seen by a `create` that failed: it goes only if it was made for that, and is the one at hand. */
export const undoing = (unit: Unit): Unit => ({ ...unit, owned: unit.created, namesake: undefined, unused: true });

/** Whose record the machine holds under the id. Gives nothing if it cannot be read. */
async function tenantOf(unit: Unit, { nonce }: Proof): Promise<'same' | 'later' | 'none' | undefined> {
  const inside = isRunning(unit) ? await unit.inside().catch(() => undefined) : undefined;
  const seen = await inside?.inspect?.(unit.id, undefined);
  if (seen?.isOk()) return seen.value.record.nonce === nonce ? 'same' : 'later';
  return seen?.isErr() && seen.error.code === 'NotFound' ? 'none' : undefined;
}

async function isClaimedByAnother({ id, claims }: Unit, proof: Proof | undefined): Promise<boolean> {
  const claim = proof && (await claims?.read(id));
  return claim !== undefined && !proof?.claimedAt.includes(claim.createdAt);
}

/** Whether the id has passed to another sandbox, and the machine with it. */
async function isReplaced({ name }: Fleet, unit: Unit, proof: Proof, how: How): Promise<boolean> {
  let tenant = await tenantOf(unit, proof);
  if (!unit.namesake) return tenant ? tenant === 'later' : isClaimedByAnother(unit, proof);
  const current = await unit.namesake();
  if (!current) return true;
  tenant ??= await tenantOf(current, proof);
  // A machine that is stopped cannot be read, so it is started for the look, and stopped again if it is not ours.
  if (!tenant && current.start) {
    await current.start();
    tenant = await tenantOf(current, proof);
    if (tenant !== 'same' && current.stop) await current.stop();
  }
  if (tenant === 'same' || tenant === 'later' || proof.ousted) return tenant === 'later';
  const message = `The ${name} machine "${unit.id}" cannot be shown to be this sandbox’s any more. To ${how} whichever has that id, call the provider’s \`${how}\`.`;
  throw new SandboxError('Unavailable', message);
}

/** Completes "It is kept for …". */
async function stillNeededFor(fleet: Fleet, unit: Unit, how: How): Promise<string | undefined> {
  const inside = await unit.inside();
  const listed = isRunning(unit) ? (await inside.list(undefined)).unwrapOr(undefined) : undefined;
  const present = listed?.filter(({ status }) => how === 'destroy' || status !== 'stopped');
  const others = (present ?? (await unit.claims?.all()) ?? []).map(({ id }) => id).filter((id) => id !== unit.id);
  if (others.length > 0) return `the sandboxes ${others.join(', ')}`;
  if (how === 'stop' || unit.unused || !fleet.snapshots) return undefined;
  const snapshots = await unwrap(fleet.snapshots.listSnapshots());
  return snapshots.some(({ kind }) => kind !== 'template') ? 'its snapshots' : undefined;
}

/**
 * `alone` ends the sandbox. A machine that it owns follows, unless something else needs that. Gives `'replaced'`
 * where it has left a later sandbox alone. A call by id has no `proof`, and means whichever has that id.
 */
export async function end(fleet: Fleet, unit: Unit, how: How, alone: () => unknown, proof?: Proof): Promise<unknown> {
  const { id, owned, claims, [how]: endMachine } = unit;
  await unit.refresh?.();
  if (unit.state?.() === 'gone') return claims?.remove();
  if (how === 'stop' && unit.state?.() === 'stopped') return;
  if (owned && proof && (await isReplaced(fleet, unit, proof, how))) return 'replaced';
  if (endMachine === false)
    throw cannot(fleet.name, 'stop a sandbox. Destroy it, or close the handle and leave it running');
  const keptFor = owned && claims && (await stillNeededFor(fleet, unit, how));
  if (proof && how === 'destroy') proof.ousted = true;
  if (owned && endMachine && !keptFor) {
    // A courtesy to its processes. A machine that is broken must still go.
    if (isRunning(unit)) await attempt(alone);
    // Its processes may have run until now, which nobody can ask a stopped machine.
    if (how === 'stop') await (claims ?? fleet.notes)?.noteUse(id);
    await endMachine();
    return how === 'destroy' ? claims?.remove() : undefined;
  }
  if (!isRunning(unit)) await unit.start?.();
  await alone();
  if (how === 'stop') return;
  if (!(await isClaimedByAnother(unit, proof))) await claims?.remove(id);
  if (keptFor) warn(`${unit.label} is kept for ${keptFor}.`, 'SANDBAY_KEPT');
}

import { attempt, type Fallible, unwrap } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { cleanUp } from '../../support/errors/warn.ts';
import type { Labels } from '../../support/generated/types.ts';
import type { Placement } from '../../support/seam/driver.ts';
import type { Fleet, Unit } from './seam.ts';
import { end, type How, type Proof, undoing } from './tenancy.ts';

/** `base` with some members replaced. A spread would lose the methods of a class, and freeze its fields. */
const overlay = <T extends object>(base: T, own: Partial<T>): T =>
  new Proxy(base, {
    get: (_, key) => {
      const member: unknown = Reflect.get(key in own ? own : base, key);
      return typeof member === 'function' ? member.bind(base) : member;
    },
  });

/** The sandbox on a machine, with the machine's life around it. */
export function around(fleet: Fleet, unit: Unit, placement: Placement, claimedAt: string | undefined): Placement {
  const { copier, settings } = placement;
  const proof: Proof = { nonce: settings.nonce, claimedAt: [claimedAt, settings.createdAt] };
  const claim = placement.claimRemoval?.bind(placement);
  let last: How | 'connect' | undefined;
  const ending = (how: How, on: Unit) => (): Fallible<void> =>
    attempt(async () => {
      // Only a machine that tells its state can show that someone has started it since.
      if (last === 'destroy' || (last === how && !unit.state)) return;
      if ((await end(fleet, on, how, () => unwrap(placement[how]()), proof)) !== 'replaced') last = how;
    });
  // A fork is a guest on its source's machine, which is kept for it.
  const lodge = (copy: Placement): Fallible<Placement> =>
    attempt(() =>
      moveIn(fleet, { ...unit, id: copy.id, owned: false, created: false }, copy.settings.labels, async () => copy),
    );
  return overlay(placement, {
    connect: (env, signal, looking) =>
      attempt(async () => {
        // The machine was woken for the first connection. It may have been stopped since.
        if (last) await unit.refresh?.(signal);
        if (unit.state ? last : last === 'stop') await unit.start?.(signal);
        if (last !== 'destroy') last = 'connect';
        const connection = await unwrap(placement.connect(env, signal, looking));
        return unit.complete?.(connection, placement) ?? connection;
      }),
    // Where each sandbox has its own machine, a copy could not be found again, and would go with its source.
    copier: fleet.snapshots && copier && overlay(copier, { fork: (...input) => copier.fork(...input).andThen(lodge) }),
    claimRemoval:
      claim &&
      (() => claim().map((held) => ({ ...held, commit: () => held.commit().andTee((won) => (proof.ousted ||= won)) }))),
    noteUse: () =>
      attempt(async () => {
        if (placement.noteUse) await unwrap(placement.noteUse());
        await (unit.claims ?? fleet.notes)?.noteUse(unit.id);
      }),
    stop: ending('stop', unit),
    destroy: ending('destroy', unit),
    discard: ending('destroy', undoing(unit)),
  });
}

/** Claims the machine for the sandbox that `make` puts there, and leaves nothing if that fails. */
export async function moveIn(
  fleet: Fleet,
  unit: Unit,
  labels: Labels | undefined,
  make: () => Promise<Placement>,
): Promise<Placement> {
  const { id, owned, created } = unit;
  const began = new Date().toISOString();
  let placement: Placement | undefined;
  try {
    // Without it, nothing could remove the machine of a caller who is killed from here on.
    if (created) await unit.claims?.write({ id, owned, created, createdAt: began, labels });
    placement = await make();
    const claim = { id, owned, created, createdAt: placement.settings.createdAt ?? began, labels };
    await unit.claims?.write(claim);
    // A caller with nowhere to write can do without the time of last use, but not without its labels.
    await fleet.notes?.write(claim).catch((error) => labels && Promise.reject(error));
    return around(fleet, unit, placement, began);
  } catch (error) {
    // Another create of the same id has won, and lives there.
    const lostRace = SandboxError.isInstance(error) && error.code === 'AlreadyExists';
    const proof = { nonce: placement?.settings.nonce, claimedAt: [began] };
    const alone = async (): Promise<void> => placement && unwrap(placement.destroy());
    if (!lostRace && (created || placement))
      await cleanUp(unit.label, () => end(fleet, undoing(unit), 'destroy', alone, proof));
    throw error;
  }
}

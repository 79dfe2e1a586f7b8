import { createHash, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { isAbandoned } from '../../../sandbox/abandoned.ts';
import { readSnapshot } from '../../../supervisor/copies/records.ts';
import { findSandbox } from '../../../supervisor/store/store.ts';
import { namedVariables } from '../../../support/caller/variables.ts';
import { attempt, type Fallible, unwrap } from '../../../support/errors/result.ts';
import { checkAborted, SandboxError } from '../../../support/errors/sandbox-error.ts';
import { cleanUp } from '../../../support/errors/warn.ts';
import type { SharedTemplate } from '../../../support/generated/types.ts';
import type { Wanted } from '../../../support/seam/driver.ts';
import { type Whereabouts, whereabouts } from '../box.ts';
import { createContainer, newRecord, requireImage } from '../create.ts';
import { chooseEngine } from '../engine/choose.ts';
import { attemptOn, engineArgv } from '../engine/command.ts';
import { inspect } from '../engine/inspect.ts';
import { pull } from '../engine/pull.ts';
import { ContainerPlacement, type Yard } from '../placement.ts';
import { commit, copiesStore, copyOf } from './images.ts';
import { publishImage } from './records.ts';

export const templateYard = ({ store, options }: Yard): Yard => ({ store: copiesStore(store), options });

/** By its id, so that a tag which has moved on gets a template of its own. */
export async function baseImage({ options }: Yard, { signal }: Wanted): Promise<Whereabouts> {
  const [name, engine] = [requireImage(options), await chooseEngine(options.engine, signal)];
  const look = async (): Promise<string | undefined> => (await inspect(engine, 'image', [name], signal))[0]?.id;
  const image = (await look()) ?? (await pull(engine, name, options, signal).then(look));
  if (image !== undefined) return { engine, image, copies: [] };
  throw new SandboxError('NotFound', `The image ${name} was removed as soon as it was pulled. Try again.`);
}

/** What a template could reach is part of it. */
export function templateId({ options }: Yard, base: Whereabouts, { identity, given }: SharedTemplate): string {
  const passed = Object.entries(namedVariables(options.passEnv)).sort();
  const facts = JSON.stringify([engineArgv(base.engine), base.image, identity, given, passed]);
  return `template-${createHash('sha256').update(facts).digest('hex').slice(0, 32)}`;
}

/** Removes the sandbox of a template whose caller has died, and tells whether it did. */
export async function clearIfAbandoned(placement: ContainerPlacement): Promise<boolean> {
  if (!(await isAbandoned(placement)).unwrapOr(false)) return false;
  await unwrap(placement.destroy());
  return true;
}

/**
 * Prepares the template `wanted.id`, or waits a moment for the caller that does. The id of the sandbox in which that
 * happens is the lock, since only one caller can take it.
 */
export async function prepareOnce(
  yard: Yard,
  base: Whereabouts,
  { id, settings, signal }: Wanted,
  label: string | undefined,
  prepare: (placement: ContainerPlacement) => Fallible<void>,
): Promise<void> {
  const apart = templateYard(yard);
  const record = newRecord(id, { ports: [], envNames: [], limits: settings.limits, prepared: false }, base);
  const made = await attempt(() => createContainer(apart, record, { signal }));
  if (made.isErr()) {
    if (made.error.code !== 'AlreadyExists') throw made.error;
    const rival = await findSandbox(apart.store, id);
    if (rival && !(await clearIfAbandoned(new ContainerPlacement(rival, apart))))
      await sleep(100, undefined, { signal }).catch(() => checkAborted(signal));
    return;
  }
  const placement = made.value;
  try {
    if (await readSnapshot(apart.store, id)) return;
    await unwrap(prepare(placement));
    const { box } = await placement.require(signal);
    // What its detached processes printed may quote its variables.
    await attemptOn(box.engine, ['exec', box.id, '/bin/sh', '-c', 'rm -rf /sandbay/logs/*/*'], { signal });
    await unwrap(placement.stop());
    const copy = randomUUID();
    const container = copyOf(whereabouts(placement.stored), copy);
    await publishImage(yard.store, { id, kind: 'template', label, container }, () => commit(yard.store, box, copy, id));
  } finally {
    await cleanUp('The container of the template', () => unwrap(placement.destroy()));
  }
}

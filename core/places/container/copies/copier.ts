import { randomUUID } from 'node:crypto';
import { pauseName } from '../../../machine/host/processes/thaw.ts';
import { requireRecord } from '../../../supervisor/store/store.ts';
import { attempt } from '../../../support/errors/result.ts';
import { checkAborted, SandboxError } from '../../../support/errors/sandbox-error.ts';
import { escapeMessage } from '../../../support/escape-controls.ts';
import type { Copier } from '../../../support/seam/driver.ts';
import { whereabouts } from '../box.ts';
import { createContainer, newRecord } from '../create.ts';
import { Visit } from '../inside/door.ts';
import pause from '../inside/pause.sh.ts';
import type { ContainerPlacement, Yard } from '../placement.ts';
import { commit, copyOf } from './images.ts';
import { publishImage } from './records.ts';

export function copierOf(yard: Yard, placement: ContainerPlacement): Copier<ContainerPlacement> {
  const { store } = yard;
  const source = placement.id;

  async function commitPaused(signal: AbortSignal | undefined, copy: string, snapshot?: string): Promise<void> {
    const { box } = await placement.require(signal);
    const visit = await Visit.begin(box.exec(`--env=${pauseName(placement.stored.token)}=1`), pause, []);
    if ((await visit.word(signal)) !== 'paused') {
      const message = `Cannot pause the processes of sandbox "${source}" for a copy. Try again. ${escapeMessage(await visit.complaint())}`;
      throw new SandboxError('Unavailable', message.trim());
    }
    await commit(store, box, copy, snapshot).finally(visit.complaint);
    checkAborted(signal);
  }

  return {
    snapshot: ({ label, signal } = {}) =>
      attempt(() => {
        const id = randomUUID();
        const container = copyOf(whereabouts(placement.stored), id);
        const facts = { id, kind: 'snapshot', label, source, container } as const;
        return publishImage(store, facts, () => commitPaused(signal, id, id));
      }, `take a snapshot of sandbox "${source}"`),

    fork: (id, added, signal) =>
      attempt(async () => {
        const [current, copy] = [await requireRecord(placement.stored), randomUUID()];
        const envNames = [...new Set([...current.envNames, ...added])];
        const settings = { ...current, envNames, prepared: true, kept: undefined, activity: undefined };
        const record = newRecord(id, settings, copyOf(whereabouts(placement.stored), copy));
        return createContainer(yard, record, { signal, before: () => commitPaused(signal, copy) });
      }, `fork sandbox "${source}"`),
  };
}

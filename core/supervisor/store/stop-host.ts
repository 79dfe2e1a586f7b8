import { okAsync } from 'neverthrow';
import { askToShutDown } from '../../machine/host/client/shut-down.ts';
import { thawing } from '../../machine/host/processes/thaw.ts';
import { endTree, markerName, type Proof } from '../../machine/host/processes/tree.ts';
import { HostSocket } from '../../machine/host/start/socket.ts';
import { groupsOf, removeGroups } from '../cgroups/groups.ts';
import type { StoredSandbox } from './store.ts';

/** Ends the host that a token names, and every process that bears its mark, and removes their groups. */
export async function stopHost({
  token,
  record,
}: Pick<StoredSandbox, 'token'> & Partial<StoredSandbox>): Promise<void> {
  const host = new HostSocket(token);
  // A live host knows of processes that have shed their mark. One that cannot be reached is swept too.
  const socket = await host.connect().catch(() => undefined);
  if (socket) await askToShutDown(() => okAsync(socket), thawing(token));
  // The mark finds the host itself, and what a dead or hung one left running.
  const isMarked: Proof = (entry) => entry.variable(markerName(token)) !== undefined;
  await endTree(isMarked);
  await removeGroups(await groupsOf(token, record?.cgroup));
  host.remove();
  // A host that a resume started meanwhile has just lost its socket, and the next resume would start a second.
  await endTree(isMarked);
}

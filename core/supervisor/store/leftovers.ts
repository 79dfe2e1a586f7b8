import { lstat, readlink, realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { runtimeDirectory } from '../../machine/host/start/runtime-directory.ts';
import { HostSocket } from '../../machine/host/start/socket.ts';
import { ignoring } from '../../support/errors/convert.ts';
import { attempt } from '../../support/errors/result.ts';
import type { PruneEntry } from '../../support/generated/types.ts';
import { groupsOf, removeGroups } from '../cgroups/groups.ts';
import { GatewayFiles } from '../network/files.ts';
import { readRecord } from './record.ts';
import { removeTree } from './remove-tree.ts';
import { directoryNames, layOut, unconfinedSide } from './store.ts';

type Outcome = PruneEntry['outcome'] | undefined;

/** Only what Sandbay names: the store may be a directory with the user's own things in it. */
const abandoned = /^\.(?:new|old)-([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})$/;

export const locksDirectory = (store: string): string => join(store, '.locks');

const exists = async (path: string): Promise<boolean> => Boolean(await lstat(path).catch(ignoring('ENOENT')));

/** Calls `clear` if the path is old enough. That gives no outcome for what turns out to be no leftover. */
export async function leftover(path: string, ageMs: number, clear: () => Promise<Outcome>): Promise<PruneEntry[]> {
  const cleared = await attempt(async () => {
    const stats = await lstat(path).catch(ignoring('ENOENT'));
    return stats && stats.mtimeMs <= Date.now() - ageMs ? clear() : undefined;
  }, `remove ${path}`);
  if (cleared.isErr()) return [{ kind: 'leftover', name: path, outcome: 'failed', detail: cleared.error.message }];
  return cleared.value ? [{ kind: 'leftover', name: path, outcome: cleared.value }] : [];
}

/** Sockets are stale once their sandbox is gone and nothing answers on them. Those of other stores are not touched. */
async function clearSockets(store: string, token: string): Promise<Outcome> {
  const host = new HostSocket(token);
  const owner = await readlink(host.ownerLink).catch(() => undefined);
  if (owner === undefined || dirname(owner) !== store) return undefined;
  const record = await attempt(() => readRecord(owner));
  if (record.isErr()) return undefined;
  const sandbox = record.value && layOut(owner, record.value);
  if (sandbox && [sandbox.token, unconfinedSide(sandbox).token].includes(token)) return undefined;
  for (const socket of [host, new GatewayFiles(token).control])
    if ((await socket.connect())?.destroy()) return 'running';
  await removeGroups(await groupsOf(token));
  host.remove();
  return 'removed';
}

export async function clearLeftovers(store: string, ageMs: number): Promise<PruneEntry[]> {
  const entries: PruneEntry[] = [];
  for (const name of await directoryNames(store)) {
    const [, lock] = abandoned.exec(name) ?? [];
    // A copy is made under a lock, and only whoever takes that may clear it.
    if (lock === undefined || (await exists(join(locksDirectory(store), lock)))) continue;
    const path = join(store, name);
    entries.push(...(await leftover(path, ageMs, () => removeTree(path).then(() => 'removed'))));
  }
  const real = (await realpath(store).catch(ignoring('ENOENT'))) ?? store;
  const runtime = runtimeDirectory();
  for (const token of await directoryNames(runtime))
    entries.push(...(await leftover(join(runtime, token), ageMs, () => clearSockets(real, token))));
  return entries;
}

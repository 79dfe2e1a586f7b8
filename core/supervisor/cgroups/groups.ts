import { readdir, readFile, rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { HostSocket } from '../../machine/host/start/socket.ts';
import { errnoOf } from '../../support/errors/convert.ts';

/** The token in a group's name is the proof that it is this sandbox's. */
export const groupPrefix = (token: string): string => `sandbay-${token}-`;

/** Names the group in which the last start made the sandbox's. No jail can see it. */
export const parentNote = (token: string): string => join(new HostSocket(token).directory, 'cgroup');

/** The groups of a sandbox's starts. `known` is where to look besides, since a cleaner of /tmp can take the note. */
export async function groupsOf(token: string, known?: string): Promise<string[]> {
  const noted = await readFile(parentNote(token), 'utf8').catch(() => undefined);
  const groups: string[] = [];
  for (const parent of new Set([noted, known])) {
    if (!parent) continue;
    const names = await readdir(parent).catch(() => []);
    groups.push(...names.filter((name) => name.startsWith(groupPrefix(token))).map((name) => join(parent, name)));
  }
  return groups;
}

const patienceMs = 2000;

/** The kernel removes only a group that is empty, which it is a moment after its last process was killed. */
export async function removeGroups(groups: readonly string[]): Promise<void> {
  const deadline = performance.now() + patienceMs;
  for (const group of groups)
    for (const path of ['limited/commands', 'limited', 'host', '.'].map((part) => join(group, part)))
      while ((await rmdir(path).catch(errnoOf)) === 'EBUSY' && performance.now() < deadline) await sleep(10);
}

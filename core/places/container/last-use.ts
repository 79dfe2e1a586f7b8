import { existsSync } from 'node:fs';
import { rm, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { lastUse } from '../../supervisor/store/last-use.ts';
import { recordPath } from '../../supervisor/store/record.ts';
import type { StoredSandbox } from '../../supervisor/store/store.ts';
import type { Box } from './box.ts';
import { attemptOn } from './engine/command.ts';
import { logsOf } from './inside/paths.ts';

// Processes go on with no caller to note it, and the container stops once they have ended.

/** It is there while the container's last run was only for a look, which is no use. */
const lookSign = ({ directory }: StoredSandbox): string => join(directory, '.looked');

export const lastUseOf = (stored: StoredSandbox, finishedAt = 0): number =>
  Math.max(lastUse(stored), existsSync(lookSign(stored)) ? 0 : Math.min(finishedAt, Date.now()));

/** Call it before a look starts the container, which overwrites when that finished. */
export async function noteLook(stored: StoredSandbox, finishedAt: number | undefined): Promise<void> {
  const usedAt = lastUseOf(stored, finishedAt);
  if (usedAt > lastUse(stored)) await utimes(recordPath(stored.directory), new Date(), new Date(usedAt));
  await writeFile(lookSign(stored), '');
}

export const forgetLook = (stored: StoredSandbox): Promise<void> => rm(lookSign(stored), { force: true });

/** For a container that runs on for its variables: what its host has stamped, by the container's own clock. */
export async function idleInside({ engine, id }: Box, { token }: StoredSandbox): Promise<number> {
  const script = ['/bin/sh', '-c', 'echo "$(date +%s) $(date -r "$1" +%s)"', 'sandbay', logsOf(token)];
  const { stdout } = await attemptOn(engine, ['exec', id, ...script], { signal: AbortSignal.timeout(20_000) });
  const [, now, stamped] = /^(\d{1,12}) (\d{1,12})\n$/.exec(stdout) ?? [];
  return now === undefined ? Number.POSITIVE_INFINITY : Math.max(0, Number(now) - Number(stamped)) * 1000;
}

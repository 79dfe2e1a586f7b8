import { readdir, readFile, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { usedAtOf } from '../../supervisor/store/record.ts';
import { stateDirectory } from '../../support/caller/directories.ts';
import { makeDirectoryDurably, writeDurably } from '../../support/caller/durable.ts';
import { ignoring } from '../../support/errors/convert.ts';
import { attempt } from '../../support/errors/result.ts';
import { coderClaim } from '../../support/generated/checks.ts';
import type { CoderClaim as Claim, SandboxSummary } from '../../support/generated/types.ts';
import { passes } from '../../support/validation/is.ts';

// Claims are kept on the caller's side: a stopped machine cannot be read, and code in a running one
// must not be able to have it deleted. They are filed by the machine's unique id, so a namesake inherits none.

export interface Claims {
  read(id: string): Promise<Claim | undefined>;
  all(): Promise<Claim[]>;
  write(claim: Pick<Claim, 'id' | 'owned' | 'created' | 'createdAt' | 'labels'>): Promise<void>;
  /** What is known of a sandbox without asking its machine. */
  recall(id: string): Promise<Pick<SandboxSummary, 'createdAt' | 'usedAt' | 'labels'>>;
  /** The time of a claim's file is that of the last use. It never fails. */
  noteUse(id: string): Promise<void>;
  /** Without an id, all of them. */
  remove(id?: string): Promise<void>;
}

/** One that is missing, damaged or from a newer release gives no right to delete anything. */
async function read(path: string): Promise<Claim | undefined> {
  const parsed = await attempt(async (): Promise<unknown> => JSON.parse(await readFile(path, 'utf8')));
  return parsed.isOk() && passes(coderClaim, parsed.value) ? parsed.value : undefined;
}

/** All those under a folder of the state directory. */
export async function readClaims(...path: string[]): Promise<Claim[]> {
  const folder = join(stateDirectory(), ...path);
  const claims: (Claim | undefined)[] = [];
  for (const name of (await readdir(folder, { recursive: true }).catch(ignoring('ENOENT'))) ?? [])
    if (name.endsWith('.json')) claims.push(await read(join(folder, name)));
  return claims.filter((claim) => claim !== undefined);
}

export function claimsOn(provider: string, workspace: string, workspaceId: string): Claims {
  const key = encodeURIComponent(workspaceId);
  const pathOf = (id?: string): string => join(stateDirectory(), provider, key, id === undefined ? '' : `${id}.json`);
  return {
    read: (id) => read(pathOf(id)),
    all: () => readClaims(provider, key),
    write: async ({ id, ...terms }) => {
      const claim: Claim = { format: 1, id, workspace, workspaceId, ...terms };
      await makeDirectoryDurably(pathOf());
      await writeDurably(pathOf(id), `${JSON.stringify(claim, null, 2)}\n`);
    },
    recall: async (id) => {
      const claim = await read(pathOf(id));
      const stats = claim && (await stat(pathOf(id)).catch(ignoring('ENOENT')));
      if (!claim || !stats) return {};
      const { createdAt, labels } = claim;
      return { createdAt, usedAt: usedAtOf(createdAt, stats.mtimeMs), ...(labels && { labels }) };
    },
    noteUse: (id) => utimes(pathOf(id), new Date(), new Date()).catch(() => {}),
    remove: (id) => rm(pathOf(id), { recursive: true, force: true }),
  };
}

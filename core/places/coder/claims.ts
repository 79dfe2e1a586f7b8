import { readdir, readFile, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { stateDirectory } from '../../support/caller/directories.ts';
import { makeDirectoryDurably, writeDurably } from '../../support/caller/durable.ts';
import { ignoring } from '../../support/errors/convert.ts';
import { attempt } from '../../support/errors/result.ts';
import { coderClaim } from '../../support/generated/checks.ts';
import type { CoderClaim } from '../../support/generated/types.ts';
import { passes } from '../../support/validation/is.ts';

// Claims are kept on the caller's side: a stopped workspace cannot be read, and code in a running one
// must not be able to have it deleted. They are filed by Coder's id, so a namesake inherits none.

const store = (): string => join(stateDirectory(), 'coder');
const folderOf = (workspaceId: string): string => join(store(), encodeURIComponent(workspaceId));
const pathOf = (workspaceId: string, id: string): string => join(folderOf(workspaceId), `${id}.json`);

/** One that is missing, damaged or from a newer release gives no right to delete anything. */
async function read(path: string): Promise<CoderClaim | undefined> {
  const parsed = await attempt(async (): Promise<unknown> => JSON.parse(await readFile(path, 'utf8')));
  return parsed.isOk() && passes(coderClaim, parsed.value) ? parsed.value : undefined;
}

export const readClaim = (workspaceId: string, id: string): Promise<CoderClaim | undefined> =>
  read(pathOf(workspaceId, id));

/** Those on one workspace, or on all. */
export async function readClaims(workspaceId?: string): Promise<CoderClaim[]> {
  const folder = workspaceId === undefined ? store() : folderOf(workspaceId);
  const names = (await readdir(folder, { recursive: true }).catch(ignoring('ENOENT'))) ?? [];
  const claims: CoderClaim[] = [];
  for (const name of names) {
    const claim = name.endsWith('.json') && (await read(join(folder, name)));
    if (claim) claims.push(claim);
  }
  return claims;
}

export async function writeClaim(claim: CoderClaim): Promise<void> {
  const path = pathOf(claim.workspaceId, claim.id);
  await makeDirectoryDurably(dirname(path));
  await writeDurably(path, `${JSON.stringify(claim, null, 2)}\n`);
}

export const removeClaim = (workspaceId: string, id: string): Promise<void> =>
  rm(pathOf(workspaceId, id), { force: true });

export const removeClaims = (workspaceId: string): Promise<void> =>
  rm(folderOf(workspaceId), { recursive: true, force: true });

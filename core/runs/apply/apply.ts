import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { makeScratch } from '../../support/caller/scratch.ts';
import { toSandboxError } from '../../support/errors/convert.ts';
import { attempt, type Fallible } from '../../support/errors/result.ts';
import type { Provider } from '../../support/generated/types.ts';
import { takeCommits } from '../../workspace/packs.ts';
import { noteHanded } from '../../workspace/update/handing.ts';
import { projectFileName } from '../plan/project.ts';
import { checkBranch, ontoBranch } from './branch.ts';
import { withoutWithheld } from './branch-history.ts';
import { findOffer, type Offer } from './offer.ts';
import type { Applied } from './outcome.ts';
import { openSite, type Site } from './site.ts';
import { findStart, importPack, readWork } from './work.ts';
import { intoWorkingTree, requireQuiet } from './working-tree.ts';

export interface Application {
  readonly id: string;
  readonly sessionId?: string | undefined;
  /** Any folder of the repository. */
  readonly folder: string;
  readonly branch?: string | undefined;
  /** Forget what was applied before. */
  readonly again?: boolean;
}

type Brought = Omit<Applied, 'id' | 'saved' | 'findings'>;

const isProjectFile = (path: string | undefined): boolean => path?.toLowerCase() === projectFileName;

/** Hands `use` the patch as a file. The work counts as read only once that has succeeded. */
async function withPatch<T>(offer: Offer, path: string, use: () => Promise<T>): Promise<T> {
  const { promise, resolve, reject } = Promise.withResolvers<T>();
  const write = async (patch: AsyncIterable<Uint8Array>): Promise<void> => {
    await writeFile(path, patch);
    await use().then(resolve, (error) => {
      throw toSandboxError(error, 'apply the work');
    });
  };
  const [result] = await Promise.all([promise, offer.sendPatch(write).catch(reject)]);
  return result;
}

async function bring(opened: Site, offer: Offer, { branch, again = false }: Application): Promise<Brought> {
  const start = await findStart(opened, offer);
  // Before the patch, so that a commit made in between is not undone by the last one.
  const head =
    branch !== undefined && offer.open ? await takeCommits(offer.open, (pack) => importPack(opened, pack)) : undefined;
  const patch = join(opened.scratch, 'patch');
  return withPatch(offer, patch, async () => {
    const { site, work } = await readWork(opened, start, patch);
    if (branch === undefined) {
      const merged = await intoWorkingTree(site, offer, work, again);
      const paths = [
        ...merged.files.flatMap((file) => [file.path, file.previousPath]),
        ...merged.conflicts.map(({ path }) => path),
      ];
      return { ...merged, changesProjectFile: paths.some(isProjectFile) };
    }
    const last = head && offer.open ? await withoutWithheld(site, offer.open, start, head) : start.base;
    const made = await ontoBranch(site, offer, start, work, branch, last);
    const changesProjectFile = [...work.changes.keys()].some(isProjectFile);
    return { files: [], conflicts: [], unresolved: [], branch: made, appliedBefore: false, changesProjectFile };
  });
}

/** Brings the work of a sandbox, or its saved patch, into a working tree or onto a branch. */
export const apply = (provider: Provider, application: Application): Fallible<Applied> =>
  attempt(async () => {
    const { id, sessionId, folder, branch } = application;
    const { path: scratch, remove } = await makeScratch('apply');
    try {
      const site = await openSite(folder, scratch);
      if (branch === undefined) requireQuiet(site);
      else await checkBranch(site, branch);
      const offer = await findOffer(provider, id, sessionId);
      const brought = await bring(site, offer, application);
      if (offer.open) await noteHanded(offer.open);
      return { id: offer.id, ...brought, ...(offer.saved && { saved: offer.saved }), findings: await offer.findings() };
    } finally {
      await remove();
    }
  });

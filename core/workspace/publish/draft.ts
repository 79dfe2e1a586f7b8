import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Session } from '../layout.ts';
import type { Repository } from '../sources/git.ts';
import { withIndex } from './attributes.ts';
import { applyFilters } from './filters.ts';
import { storeInLfs } from './lfs.ts';
import { apply, must } from './tree.ts';

/** What one `publish` works with. */
export interface Draft {
  /** The caller's, with its index and new objects diverted to `scratch`. */
  readonly repository: Repository;
  readonly session: Session;
  /** It has the index `before`, with the files that the agent's changes go on top of. */
  readonly scratch: string;
  /** The caller's own commit: the base, or its parent if the base is a snapshot of a working tree. */
  readonly start: string;
  /** Whether the base has uncommitted work that stays out. */
  readonly hidesWork: boolean;
  /** The content in Git LFS that must go ahead of the push. */
  readonly uploads: Set<string>;
}

const overlapping = 'the changes build on uncommitted work. Pass `uncommitted: true` to publish that too.';

/** The tree that a patch of the base is published as. Every file that is pushed comes this way. */
export async function publishedTree(draft: Draft, patch: Uint8Array): Promise<string> {
  const { repository, session, scratch, start, hidesWork, uploads } = draft;
  await copyFile(join(scratch, 'before'), join(scratch, 'index'));
  await apply(repository, patch, hidesWork ? overlapping : 'the patch does not apply.');
  await applyFilters(repository, withIndex(repository, join(scratch, 'before')), scratch);
  for (const oid of await storeInLfs(repository, session, start, join(scratch, 'lfs'))) uploads.add(oid);
  return must(repository, ['write-tree'], 'git cannot write the tree.');
}

import { posix } from 'node:path';
import type { Entry } from '../../workspace/publish/attributes.ts';
import { placeOf } from '../../workspace/sources/lfs/pointers.ts';
import { filtersOf } from './contents.ts';
import { pointedAt, sha256, storeContent, storedContent } from './lfs.ts';
import type { Offer } from './offer.ts';
import { indexed, type Name, refusal, run, type Site, shown } from './site.ts';
import { blobOf, setFiles, sideOf } from './trees.ts';
import type { Start, Work } from './work.ts';

type Written = readonly [Name, Entry];

const isRegular = ([, { mode }]: Written): boolean => mode.startsWith('100');

/** Each version of a file that the agent's commits add. */
async function committed(site: Site, { base }: Start, head: string): Promise<Written[]> {
  // What the user's own branches have, the agent has only merged.
  const commits = await run(site.repository, ['rev-list', head, '--not', base, '--branches', '--remotes']);
  const raw = await run(site.repository, ['diff-tree', '--stdin', '-r', '-z', '-c', '--root'], `${commits}\n`);
  const entries = raw.matchAll(/:(?:\d{6} )*(\d{6}) (?:[0-9a-f]+ )*([0-9a-f]+) [A-Z]+\0([^\0]+)\0/g);
  return [...entries].map(([, mode = '', id = '', name = '']) => [name, { mode, id }]);
}

/** The agent's commits have only the pointers. */
async function fetchContent(site: Site, { open }: Offer, [name, { id }]: Written): Promise<void> {
  const oid = pointedAt(await blobOf(site, id));
  if (!oid || !open || (await storedContent(site, oid))) return;
  const path = posix.join(open.directory, '.git/lfs/objects', placeOf(oid));
  const read = await open.sandbox.readFile({ path });
  // Then the agent has only moved a pointer, whose content is on the user's server.
  if (read.isErr() && read.error.code === 'NotFound') return;
  if (read.isErr()) throw read.error;
  if (sha256(read.value) !== oid) throw refusal('WorkspaceFailed', `${shown(name)} is damaged in the agent's Git LFS.`);
  await storeContent(site, read.value);
}

/** The tree of the files as they stand in the sandbox, in the form that the user's repository stores. */
export async function finalTree(site: Site, offer: Offer, start: Start, work: Work, head: string): Promise<string> {
  const inside = work.submodules.find((one) => [...work.changes.keys()].some((name) => name.startsWith(`${one}/`)));
  if (inside !== undefined)
    throw refusal(
      'Unsupported',
      `a branch cannot hold the changes in the submodule ${shown(inside)}. Leave out --branch.`,
    );
  const index = indexed(site, 'branch');
  await run(index, ['read-tree', start.base]);
  const files = new Map(sideOf(work.changes, 'to'));
  const inCommits = (await committed(site, start, head)).filter(isRegular);
  const written = [...inCommits, ...[...files].filter(isRegular)];
  const names = written.map(([name]) => name);

  // No filter runs in a sandbox, so a file that git-crypt should have encrypted would be committed as plain text.
  const stored = new Set([...work.base.values()].map(({ id }) => id));
  for (const rules of [index, site.repository]) {
    const filters = await filtersOf(rules, names, '--cached');
    for (const [name, { id }] of written) {
      const filter = filters.get(name) ?? 'lfs';
      if (filter === 'lfs' || stored.has(id)) continue;
      const why = `${shown(name)} must pass the filter "${shown(filter)}", which no sandbox runs. Leave out --branch, and commit it yourself.`;
      throw refusal('Unsupported', why);
    }
  }

  const removal = { mode: '0', id: '0'.repeat(start.base.length) };
  await setFiles(index, [...[...work.changes.keys()].map((name): Written => [name, removal]), ...files]);
  const filters = await filtersOf(index, names, '--cached');
  const isInLfs = (file: Written): boolean => isRegular(file) && filters.get(file[0]) === 'lfs';
  for (const file of inCommits.filter(isInLfs)) await fetchContent(site, offer, file);
  for (const [name, { mode, id }] of [...files].filter(isInLfs)) {
    const content = await blobOf(site, id);
    if (content.length === 0 || pointedAt(content)) continue;
    const pointer = await storeContent(site, content);
    await setFiles(index, [[name, { mode, id: await run(index, ['hash-object', '-w', '--stdin'], pointer) }]]);
  }
  return run(index, ['write-tree', '--missing-ok']);
}

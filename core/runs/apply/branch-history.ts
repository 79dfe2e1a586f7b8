import { rewrite } from '../../workspace/git/rewrite.ts';
import type { Session } from '../../workspace/layout.ts';
import { parseChanges, readWithheld } from '../../workspace/publish/withheld.ts';
import { indexed, run, type Site, stream } from './site.ts';
import { setFiles } from './trees.ts';
import type { Start } from './work.ts';

/**
 * Takes the files that no patch holds, such as `.env`, out of each of the agent's commits, and gives the last.
 * The same commits always give the same ids, so a branch can be added to.
 */
export async function withoutWithheld(site: Site, session: Session, { base }: Start, head: string): Promise<string> {
  const isWithheld = await readWithheld(session, 'changes');
  const index = indexed(site, 'history');
  // What the user's own branches have, the agent has only merged.
  const range = [head, '--not', base, '--branches', '--remotes'];
  const listed = await run(index, ['rev-list', '--reverse', '--topo-order', '--parents', ...range]);
  const rewritten = new Map<string, string>();
  for (const line of listed.split('\n').filter(Boolean)) {
    const [id = '', ...parents] = line.split(' ');
    const withheld = parseChanges(await run(index, ['diff-tree', '-r', '-z', base, id])).filter(isWithheld);
    if (withheld.length === 0 && !parents.some((parent) => rewritten.has(parent))) continue;
    await run(index, ['read-tree', id]);
    await setFiles(
      index,
      withheld.map(({ path, oldMode, oldId }) => [path, { mode: oldMode, id: oldId }]),
    );
    const tree = await run(index, ['write-tree', '--missing-ok']);
    const onto = parents.map((parent) => rewritten.get(parent) ?? parent);
    rewritten.set(id, await rewrite({ run, stream }, index, id, tree, onto));
  }
  return rewritten.get(head) ?? head;
}

import { createReadStream } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { holds, isBranchName } from '../../workspace/git/exact.ts';
import { finalTree } from './branch-files.ts';
import { noteTip, recallTips } from './memory.ts';
import type { Offer } from './offer.ts';
import type { Branched } from './outcome.ts';
import { ask, refusal, run, type Site, shown, stream } from './site.ts';
import type { Start, Work } from './work.ts';

export async function checkBranch(site: Site, name: string): Promise<void> {
  if (site.isPlainFolder) throw refusal('InvalidInput', `${site.top} is not a repository, so it has no branches.`);
  if (!(await isBranchName(site.real, name)))
    throw refusal('InvalidInput', `git does not allow ${JSON.stringify(name)} as the name of a branch.`);
}

/** Moving it would make that working tree's files look like an undoing of the work. */
async function requireNotCheckedOut(site: Site, name: string): Promise<void> {
  const listed = shown(await run(site.real, ['worktree', 'list', '--porcelain']));
  const user = listed.split('\n\n').find((one) => one.split('\n').includes(`branch refs/heads/${name}`));
  const where = user?.split('\n')[0]?.replace(/^worktree /, '');
  if (where)
    throw refusal(
      'Unavailable',
      `the branch ${name} is checked out in ${where}. Switch away from it, or name another.`,
    );
}

async function commit({ repository }: Site, tree: string, parents: string[], message: string): Promise<string> {
  const isKnown = (await ask(repository, 'var', 'GIT_COMMITTER_IDENT')) !== undefined;
  const identity = isKnown ? [] : ['-c', 'user.name=Sandbay agent', '-c', 'user.email=agent@sandbay.invalid'];
  const options = ['--no-gpg-sign', '-m', message, ...parents.flatMap((parent) => ['-p', parent])];
  return run(repository, [...identity, 'commit-tree', ...options, tree]);
}

/** git checks each object on its way into the user's repository. */
async function keep(site: Site, { own }: Start, tip: string, old: string | undefined): Promise<void> {
  const range = [tip, ...[own ?? [], old ?? []].flat().map((id) => `^${id}`)].join('\n');
  const pack = join(site.scratch, 'branch.pack');
  await writeFile(pack, stream(site.repository, ['pack-objects', '-q', '--revs', '--stdout'], `${range}\n`));
  await run(site.real, ['unpack-objects', '-q', '--strict'], createReadStream(pack));
  await run(site.real, ['rev-list', '--quiet', '--objects', tip, '--not', '--all']);
}

/** `head` is the agent's last commit. The branch only ever moves forward, so what it has stays in its history. */
export async function ontoBranch(
  site: Site,
  offer: Offer,
  start: Start,
  work: Work,
  name: string,
  head: string,
): Promise<Branched> {
  const { repository, real } = site;
  const ref = `refs/heads/${name}`;
  const old = await ask(real, 'show-ref', '--verify', '--hash', ref);
  const isAhead = old === undefined || (await holds(repository, head, old));
  if (!isAhead && !(await recallTips(offer)).includes(old))
    throw refusal('AlreadyExists', `the branch ${name} has commits that did not come from ${offer.id}. Name another.`);

  const tree = await finalTree(site, offer, start, work, head);
  const parents = isAhead ? [head] : [old, ...((await holds(repository, old, head)) ? [] : [head])];
  const [first = head] = parents;
  const hasTree = async (id: string): Promise<boolean> =>
    (await run(repository, ['rev-parse', `${id}^{tree}`])) === tree;
  const isMerge = parents.length > 1;
  const subject = `${offer.open ? 'Uncommitted work' : 'Work'} of sandbox ${offer.id}`;
  const message = isMerge && (await hasTree(head)) ? `Merge the commits of sandbox ${offer.id}` : subject;
  const tip = !isMerge && (await hasTree(first)) ? first : await commit(site, tree, parents, message);

  if (tip !== old) {
    await requireNotCheckedOut(site, name);
    await keep(site, start, tip, old).catch((error: Error) => {
      if (!offer.saved || start.own === start.base || !/missing|unable to read|bad object/.test(error.message))
        throw error;
      throw refusal('NotFound', 'the large files that you had not committed were not saved. Leave out --branch.');
    });
    // Noted first, so that a kill leaves no branch that looks like someone else's.
    await noteTip(offer, tip);
    await run(real, ['update-ref', '--no-deref', '-m', `sandbay apply ${offer.id}`, ref, tip, old ?? '']);
  }
  const had = old ?? start.own;
  const commits = Number(await run(real, ['rev-list', '--count', tip, ...(had ? [`^${had}`] : [])]));
  return { name, commit: tip, commits, flattened: !offer.open, holdsUncommitted: start.own !== start.base };
}

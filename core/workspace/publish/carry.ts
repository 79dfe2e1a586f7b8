import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { baseOf } from '../layout.ts';
import { withIndex } from './attributes.ts';
import { type Draft, publishedTree } from './draft.ts';
import { exact } from './tree.ts';
import { type Change, lineOf, parseChanges, readWithheld } from './withheld.ts';

/** Gives the tree `onto`, with the paths as the agent's commit `source` has them, in their published form. */
export type Carry = (onto: string, paths: ReadonlySet<string>, source: string) => Promise<string>;

const submoduleMode = '160000';

const changesBetween = async ({ repository }: Draft, from: string, to: string): Promise<Change[]> =>
  parseChanges(await exact.run(repository, ['diff-tree', '-r', '-z', '--ignore-submodules=none', from, to]));

export const pathsBetween = async (draft: Draft, from: string, to: string): Promise<Set<string>> =>
  new Set((await changesBetween(draft, from, to)).map(({ path }) => path));

async function changed({ repository, scratch }: Draft, tree: string, changes: readonly Change[]): Promise<string> {
  const index = withIndex(repository, join(scratch, 'carried'));
  await exact.run(index, ['read-tree', tree]);
  await exact.run(index, ['update-index', '-z', '--index-info'], changes.map(lineOf).join(''));
  return exact.run(index, ['write-tree']);
}

function refusal(code: SandboxError['code'], { path: name }: Change, why: string): SandboxError {
  const path = Buffer.from(name, 'latin1').toString();
  return new SandboxError(code, `Cannot publish ${JSON.stringify(path)}: ${why}`, { details: { path } });
}

/** `large` has the ids of the files that no patch can hold. */
export async function carrier(draft: Draft, large: ReadonlySet<string>): Promise<Carry> {
  const base = baseOf(draft.session);
  const isWithheld = await readWithheld(draft.session, 'publish', draft.repository.signal);
  return async (onto, paths, source) => {
    // The rules of earlier commits hold for this one's files too.
    const changes = (await changesBetween(draft, base, source))
      .filter(({ path }) => paths.has(path) || /(^|\/)\.gitattributes$/.test(path))
      .filter((change) => !isWithheld(change));
    for (const change of changes) {
      if (change.oldMode === submoduleMode) throw refusal('Unsupported', change, 'it is a submodule, and has changed.');
      if (large.has(change.id)) throw refusal('LimitExceeded', change, 'it is too large for a patch.');
    }
    // A repository that the agent made is a link to a commit that nobody has. The patch has its files.
    const files = changes.filter(({ mode }) => mode !== submoduleMode);
    const diff = [
      'diff-tree',
      '-r',
      '-M',
      '--patch',
      '--binary',
      '--full-index',
      base,
      await changed(draft, base, files),
    ];
    const tree = await publishedTree(draft, await buffer(exact.stream(draft.repository, diff)));
    const news = await changesBetween(draft, onto, tree);
    const own = news.filter(({ path }) => paths.has(path));
    return own.length === news.length ? tree : changed(draft, onto, own);
  };
}

import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { git, gitOutput, type Repository } from '../sources/git.ts';
import { type Entry, filesOf, valuesOf, withIndex } from './attributes.ts';
import { must } from './tree.ts';

/** So many bytes in common at one end show that a file was changed and not replaced. */
const telltaleBytes = 8;

const quoted = JSON.stringify;

const refusal = (path: string, why: string): SandboxError =>
  new SandboxError('Unsupported', `Cannot publish ${quoted(path)}: ${why} Apply \`changes()\` in a clone instead.`, {
    details: { path },
  });

const contentOf = (repository: Repository, id: string): Promise<Buffer> =>
  buffer(gitOutput(repository, ['cat-file', 'blob', id], ''));

/** Stores content as `git add` would at this path. The filter is the user's, and runs in the user's working tree. */
function clean(user: Repository, path: string, filter: string, content: Buffer): Promise<string> {
  // Unless a filter is required, git answers its failure by storing the content as it is.
  const args = ['-c', `filter.${filter}.required=true`, 'hash-object', '-w', '--stdin', `--path=${path}`];
  return must(user, args, `the filter ${quoted(filter)} failed on ${quoted(path)}.`, content);
}

async function isSetUp(user: Repository, filter: string): Promise<boolean> {
  const commands = ['clean', 'process'].map((key) => git(user, ['config', `filter.${filter}.${key}`]));
  return (await Promise.all(commands)).some(({ stdout }) => stdout !== '');
}

const sharesAnEnd = (old: Buffer, content: Buffer): boolean =>
  old.length >= telltaleBytes &&
  (old.subarray(0, telltaleBytes).equals(content.subarray(0, telltaleBytes)) ||
    old.subarray(-telltaleBytes).equals(content.subarray(-telltaleBytes)));

/** Gives the id of a changed file's content once it is filtered. `sample` is a file that the filter has stored. */
async function filtered(user: Repository, path: string, filter: string, now: Entry, sample?: Entry): Promise<string> {
  if (!(await isSetUp(user, filter))) {
    throw refusal(path, `it needs the filter ${quoted(filter)}, which your git does not have in ${user.path}.`);
  }
  const content = await contentOf(user, now.id);
  const id = await clean(user, path, filter, content);
  // A sandbox has files as they are stored. A filter that encrypts would encrypt such a file a second time.
  const looksStored = sample !== undefined && sharesAnEnd(await contentOf(user, sample.id), content);
  if (looksStored && (await clean(user, path, filter, await contentOf(user, id))) !== id) {
    throw refusal(
      path,
      `the session changed what the filter ${quoted(filter)} had stored, not the file's own content.`,
    );
  }
  return id;
}

/**
 * Puts the changed files of the index through the user's clean filters, or refuses. `before` has the index that the
 * session started from. Only its rules and the user's own choose a filter. Git LFS is left to `storeInLfs`.
 */
export async function applyFilters(after: Repository, before: Repository, scratch: string): Promise<void> {
  // With no index, git has only the user's own files to take rules from.
  const user = withIndex(after, join(scratch, 'no-index'));
  const [old, files] = await Promise.all([filesOf(before), filesOf(after)]);
  const isChanged = (path: string): boolean => old.get(path)?.id !== files.get(path)?.id;
  const changed = [...files.keys()].filter(isChanged);
  const hasNewRules = [...old.keys(), ...changed].some(
    (path) => /(^|\/)\.gitattributes$/.test(path) && isChanged(path),
  );
  const watched = hasNewRules ? [...files.keys()] : changed;
  const [original, proposed, own] = await Promise.all([
    valuesOf(before, 'filter', watched, 'index'),
    valuesOf(after, 'filter', watched, 'index'),
    valuesOf(user, 'filter', changed, 'workingTree'),
  ]);
  for (const [path, filter] of original) {
    if (proposed.get(path) === filter) continue;
    throw refusal(path, `the session's change to .gitattributes takes the filter ${quoted(filter)} off it.`);
  }

  const isFiltered = (path: string): boolean => [proposed, own].some((rules) => (rules.get(path) ?? 'lfs') !== 'lfs');
  const paths = changed.filter(isFiltered);
  if (paths.length === 0) return;
  const [filters, encodings] = await Promise.all([
    valuesOf(before, 'filter', [...old.keys()], 'index'),
    valuesOf(after, 'working-tree-encoding', paths, 'index'),
  ]);
  const stored = new Set([...filters].map(([path, filter]) => `${old.get(path)?.id} ${filter}`));
  const samples = new Map([...filters].map(([path, filter]) => [filter, old.get(path)]));
  for (const path of paths) {
    const entry = files.get(path);
    const filter = proposed.get(path) ?? own.get(path);
    // A file that was only moved or copied has been through the filter already.
    if (!entry || !filter || (proposed.has(path) && stored.has(`${entry.id} ${filter}`))) continue;
    if (proposed.get(path) !== own.get(path)) {
      throw refusal(path, `the session and your working tree do not both give it the filter ${quoted(filter)}.`);
    }
    if (encodings.has(path)) throw refusal(path, 'it has both a filter and a working-tree-encoding.');
    if (path.includes('\ufffd')) throw refusal(path, 'it has a filter, and its name is not UTF-8.');
    const id = await filtered(
      user,
      path,
      filter,
      entry,
      filters.get(path) === filter ? old.get(path) : samples.get(filter),
    );
    await must(after, ['update-index', '--cacheinfo', entry.mode, id, path], 'its filtered files cannot be stored.');
  }
}

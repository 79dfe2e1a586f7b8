import type { RunGit } from './git.ts';
import { lookUpAll } from './names.ts';
import type { Facts } from './origin.ts';

/** `git bundle create` takes only refs, and making one for the commit would write to the repository. */
export interface BundlePlan {
  readonly header: string;
  /** The input of `packWhole`, or for a partial clone of `listPresent`, whose output goes to `packListed`. */
  readonly range: string;
}

export const packListed: readonly string[] = ['pack-objects', '--delta-base-offset', '--stdout', '--quiet'];
export const packWhole: readonly string[] = [...packListed, '--revs', '--thin'];
export const listPresent: readonly string[] = ['rev-list', '--objects', '--missing=allow-any', '--stdin'];

export async function planBundle(
  run: RunGit,
  { commit, objectFormat, shallow, submodules = [], partial }: Facts,
  known: readonly string[],
  extra: readonly string[],
): Promise<BundlePlan> {
  const common = partial ? [] : (await lookUpAll(run, known)).filter(Boolean);
  const prerequisites = common.map((id) => `-${id}\n`).join('');
  const ends = partial ? [] : shallow.map((id) => `--shallow ${id}`);
  return {
    header: `# v3 git bundle\n@object-format=${objectFormat}\n${prerequisites}${commit} HEAD\n\n`,
    range: `${[...ends, commit, ...submodules, ...extra, ...common.map((id) => `^${id}`)].join('\n')}\n`,
  };
}

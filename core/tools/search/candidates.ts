import type { Call } from '../call.ts';
import type { Entry } from './listing.ts';
import { inOnePass } from './one-pass.ts';
import { type Matching, matchingAmong, type Search } from './program.ts';
import type { Scope } from './scope.ts';
import { trackedButIgnored } from './tracked.ts';
import { findFiles } from './walk.ts';

/** A link may lead out of the root, and a target inside it is searched anyway. */
const filesOf = (entries: readonly Entry[]): string[] =>
  entries.filter(({ type }) => type === 'f').map(({ path }) => path);

/** For each search, the files of a scope that may match, sorted by path. */
export async function candidates(
  call: Call,
  scope: Scope,
  searches: readonly Search[],
  glob: string | undefined,
): Promise<Matching[]> {
  const [passed, tracked = []] =
    scope.type === 'directory'
      ? await Promise.all([inOnePass(call, scope, searches, glob), trackedButIgnored(call, scope)])
      : [];
  const rest = passed ? { entries: tracked, stderr: '' } : await findFiles(call, scope, tracked);
  const files = filesOf(rest.entries);
  return Promise.all(
    searches.map(async (search, index) => {
      const { paths, stderr, onlyBytes } = await matchingAmong(call, files, search);
      const first = passed?.[index] ?? { paths: [], stderr: rest.stderr };
      return { paths: [...new Set([...first.paths, ...paths])].sort(), stderr: first.stderr + stderr, onlyBytes };
    }),
  );
}

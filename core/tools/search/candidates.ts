import type { Call } from '../call.ts';
import type { Entry } from './listing.ts';
import { inOnePass } from './one-pass.ts';
import { type Candidates, matchingAmong, type Search, wideMark } from './program.ts';
import type { Scope } from './scope.ts';
import { trackedButIgnored } from './tracked.ts';
import { findFiles } from './walk.ts';

/** A link may lead out of the root, and a target inside it is searched anyway. */
const filesOf = (entries: readonly Entry[]): string[] =>
  entries.filter(({ type }) => type === 'f').map(({ path }) => path);

const joined = (first: readonly string[], second: readonly string[] = []): string[] =>
  [...new Set([...first, ...second])].sort();

/** The files of a scope that may match, sorted by path. */
export async function candidates(
  call: Call,
  scope: Scope,
  search: Search,
  glob: string | undefined,
): Promise<Candidates> {
  const [passed, tracked = []] =
    scope.type === 'directory'
      ? await Promise.all([inOnePass(call, scope, search, glob), trackedButIgnored(call, scope)])
      : [];
  const rest = passed ? { entries: tracked, stderr: passed.matching.stderr } : await findFiles(call, scope, tracked);
  const files = filesOf(rest.entries);
  const [{ paths, stderr, onlyBytes }, marked] = await Promise.all([
    matchingAmong(call, files, search),
    matchingAmong(call, files, wideMark),
  ]);
  return {
    matching: { paths: joined(paths, passed?.matching.paths), stderr: rest.stderr + stderr, onlyBytes },
    marked: joined(marked.paths, passed?.marked),
  };
}

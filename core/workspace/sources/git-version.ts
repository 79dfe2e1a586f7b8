/** It brought `rev-parse --path-format`. `npm run test:all` tests on it: see scripts/with-toolchain.sh. */
export const oldestGit = '2.31';

/** The number in what `git --version` prints. */
export const gitVersionIn = (printed: string): string | undefined => /\d\S*/.exec(printed)?.[0];

export const isAtLeast = (version: string | undefined, wanted: string): boolean =>
  version !== undefined && version.localeCompare(wanted, 'en', { numeric: true }) >= 0;

/** An older `rev-parse` prints the flag that it does not know, and succeeds. So this check starts no program. */
export const showsOldGit = (args: readonly string[], stdout: string): boolean =>
  args.includes('rev-parse') && args.includes('--path-format=absolute') && stdout.startsWith('--path-format=');

export const tooOld = (printed: string, where: string): string =>
  `git ${gitVersionIn(printed)} ${where} is too old. Install git ${oldestGit} or later.`;

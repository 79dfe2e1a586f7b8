import { namedVariables } from '../../support/caller/variables.ts';
import { accountVariables, callerName } from './account.ts';
import { localeVariables } from './locale.ts';
import { shortPath } from './short-paths.ts';
import type { StoredSandbox } from './store.ts';

/** What commands start from. Nothing else of the caller's gets in. */
export const baseEnvironment = (
  sandbox: StoredSandbox,
  passed: Readonly<Record<string, string>>,
  own: Readonly<Record<string, string>> = {},
): Record<string, string> => ({
  HOME: sandbox.home,
  TMPDIR: shortPath(sandbox, 'tmp'),
  ...accountVariables(callerName()),
  ...localeVariables(),
  ...own,
  ...namedVariables(['TERM', 'TZ']),
  ...passed,
});

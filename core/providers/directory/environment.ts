import { callerVariables } from '../../caller/variables.ts';
import { markerName, markerPrefix } from '../../host/processes/tree.ts';
import type { StoredSandbox } from './store.ts';

const alwaysPassed = /^(PATH|LANG|LANGUAGE|LC_[A-Z]+|TERM|TZ)$/;

/** What commands start from. Nothing else of the caller's gets in. */
export const baseEnvironment = (sandbox: StoredSandbox, passEnv: readonly string[] = []): Record<string, string> => ({
  HOME: sandbox.home,
  TMPDIR: sandbox.tmp,
  ...callerVariables((name) => alwaysPassed.test(name) || passEnv.includes(name)),
});

/** A host started from inside another sandbox keeps that one's mark, so that it stops with it. */
export const hostEnvironment = ({ token }: Pick<StoredSandbox, 'token'>): Record<string, string> => ({
  ...callerVariables((name) => name === 'PATH' || name.startsWith(markerPrefix)),
  [markerName(token)]: 'host',
});

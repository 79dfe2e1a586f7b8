import { callerVariables } from '../../../support/caller/variables.ts';
import { markerName, markerPrefix } from '../processes/tree.ts';

/** A host started from inside another sandbox keeps that one's mark, so that it stops with it. */
export const hostEnvironment = ({ token }: { readonly token: string }): Record<string, string> => ({
  ...callerVariables((name) => name === 'PATH' || name.startsWith(markerPrefix)),
  [markerName(token)]: 'host',
});

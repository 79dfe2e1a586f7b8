import { okAsync } from 'neverthrow';
import type { Fallible } from '../support/errors/result.ts';
import type { Sandbox } from '../support/generated/types.ts';
import { listCheckouts } from '../workspace/find.ts';

/** Where someone who names only the sandbox expects to be: in its checkout if it has just one, or else in its root. */
export const workingDirectory = (sandbox: Sandbox): Fallible<string> =>
  listCheckouts(sandbox)
    .map(([only, other]) => (only && !other ? only.directory : sandbox.root))
    // A sandbox whose checkout is damaged is one that people need to look into.
    .orElse(() => okAsync(sandbox.root));

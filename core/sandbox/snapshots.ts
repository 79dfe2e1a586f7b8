import { errAsync, okAsync } from 'neverthrow';
import type { Fallible } from '../support/errors/result.ts';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import type { Provider } from '../support/generated/types.ts';
import type { Driver, SnapshotStore } from '../support/seam/driver.ts';

export const requireSnapshots = (provider: string, { snapshots }: Driver): Fallible<SnapshotStore> =>
  snapshots
    ? okAsync(snapshots)
    : errAsync(
        new SandboxError(
          'Unsupported',
          `\`${provider}\` does not have the \`snapshots\` capability. Use a provider that has it, such as \`native\`, or \`ssh\` with \`isolate\`.`,
          { details: { capability: 'snapshots' } },
        ),
      );

export const snapshotOperations = (
  store: () => Fallible<SnapshotStore>,
): Pick<Provider, 'listSnapshots' | 'removeSnapshot' | 'pruneSnapshots'> => ({
  listSnapshots: (input) => store().andThen((loaded) => loaded.listSnapshots(input)),
  removeSnapshot: (input) => store().andThen((loaded) => loaded.removeSnapshot(input)),
  pruneSnapshots: (input) => store().andThen((loaded) => loaded.pruneSnapshots(input)),
});

import { errAsync } from 'neverthrow';
import type { Fallible } from '../support/errors/result.ts';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import type { Sandbox } from '../support/generated/types.ts';
import { keep } from '../workspace/saved/keep.ts';
import { withNewId } from './ids.ts';

/** Makes a copy that is kept, with the plan of the original and none of its processes, and gives its id. */
export function forkKept(sandbox: Sandbox, given: string | undefined, signal: AbortSignal): Fallible<string> {
  if (!sandbox.capabilities.snapshots) {
    const message = `Sandbox "${sandbox.id}" cannot be copied, since its place has no snapshots. A jail or a container has them: start sandboxes with --on native, or with --isolate on an ssh:// or coder:// machine. To go on from this one's work, put it on a branch with \`sandbay apply --branch\`, and start another with --ref.`;
    return errAsync(new SandboxError('Unsupported', message, { details: { capability: 'snapshots' } }));
  }
  return withNewId(given, (id) => sandbox.fork({ id, signal })).map(async (copy) => {
    await keep(copy);
    await copy.close();
    return copy.id;
  });
}

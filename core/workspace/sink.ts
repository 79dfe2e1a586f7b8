import { attempt, type Fallible, unwrap } from '../support/errors/result.ts';
import type { Sandbox } from '../support/generated/types.ts';

/** Takes a patch of any size. It must read to the end, and resolve only once the patch is safe. */
export type PatchSink = (patch: AsyncIterable<Uint8Array>) => unknown;

export function streamTo(sandbox: Sandbox, path: string, write: PatchSink, signal?: AbortSignal): Fallible<void> {
  let whole = false;
  async function* patch(): AsyncGenerator<Uint8Array> {
    yield* await unwrap(sandbox.readStream({ path, signal }));
    whole = true;
  }
  return attempt(async () => {
    await write(patch());
    if (!whole) throw new Error('it was not read to its end');
  }, 'write the patch');
}

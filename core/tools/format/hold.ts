import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import { unwrap, whenMissing } from '../../support/errors/result.ts';
import type { Sandbox, ToolContext } from '../../support/generated/types.ts';
import { claimPrefix, holdMs } from '../../support/streams/claims.ts';
import { untilDone } from '../files/rewrite.ts';
import { shown } from '../paths.ts';

/** Time for the reads and the write around a formatter. */
const spareSeconds = 10;

/** Removes the claims on a file, and says whether `hold` is its only hold. Both times are from the sandbox's clock. */
async function clearWay(sandbox: Sandbox, file: string, hold: string): Promise<boolean> {
  const [directory, prefix] = [posix.dirname(file), claimPrefix(file)];
  const madeAt = (path: string): Promise<number> =>
    unwrap(
      sandbox
        .stat({ path })
        .map(({ mtimeMs }) => mtimeMs)
        .orElse(whenMissing(0)),
    );
  for (const { name } of await unwrap(sandbox.listDirectory({ path: directory }))) {
    const path = posix.join(directory, name);
    if (!name.startsWith(prefix) || path === hold) continue;
    const lasts = holdMs(name);
    if (lasts !== undefined && (await madeAt(hold)) < (await madeAt(path)) + lasts) return false;
    await unwrap(sandbox.remove({ path, force: true, emptyDirectory: true }).orElse(whenMissing(undefined)));
  }
  return true;
}

/** Keeps the tools of all processes from writing a file while a program changes it in place. See `streams/claims.ts`. */
export function holding(
  { sandbox, root, signal }: ToolContext,
  file: string,
  timeoutMs: number,
  work: () => Promise<boolean>,
): Promise<boolean> {
  const name = `${claimPrefix(file)}${randomUUID()}.hold.${Math.ceil(timeoutMs / 1000) + spareSeconds}`;
  const path = posix.join(posix.dirname(file), name);
  return untilDone(shown(root, file), signal, async () => {
    await unwrap(sandbox.makeDirectory({ path }));
    try {
      return (await clearWay(sandbox, file, path)) ? await work() : undefined;
    } finally {
      await sandbox.remove({ path, emptyDirectory: true });
    }
  });
}

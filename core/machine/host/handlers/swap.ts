import { createHash, randomUUID } from 'node:crypto';
import { constants, lstat, open, readdir, rename, rm, rmdir, unlink } from 'node:fs/promises';
import { dirname } from 'node:path';
import { errnoOf, ignoring } from '../../../support/errors/convert.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import { claimPrefix, holdMs, notAsExpected } from '../../../support/streams/claims.ts';

async function stateOf(path: string): Promise<string> {
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK).catch(ignoring('ENOENT'));
  if (file === undefined) return 'missing';
  const hash = createHash('sha256');
  for await (const chunk of file.createReadStream()) hash.update(chunk);
  return hash.digest('hex');
}

/** Removes the other claims on a file, and says whether it is free of holds. */
async function clearWay(target: string, claim: string): Promise<boolean> {
  const [directory, prefix] = [dirname(target), claimPrefix(target)];
  for (const name of await readdir(directory)) {
    const path = `${directory}/${name}`;
    if (!name.startsWith(prefix) || path === claim) continue;
    const lasts = holdMs(name);
    const hold = lasts === undefined ? undefined : await lstat(path).catch(ignoring('ENOENT'));
    if (hold && Date.now() < hold.mtimeMs + (lasts ?? 0)) return false;
    await (lasts === undefined ? unlink : rmdir)(path).catch(ignoring('ENOENT'));
  }
  return true;
}

/** Renames `temporary` to `target` if that is as expected. `streams/claims.ts` has the method. */
export async function swap(temporary: string, target: string, expected: string): Promise<void> {
  const claim = `${dirname(target)}/${claimPrefix(target)}${randomUUID()}.tmp`;
  const lost = (): SandboxError => new SandboxError('AlreadyExists', `Cannot write ${target}: ${notAsExpected}.`);
  await rename(temporary, claim);
  try {
    if (!(await clearWay(target, claim)) || (await stateOf(target)) !== expected) throw lost();
    await rename(claim, target);
  } catch (error) {
    await rm(claim, { force: true });
    throw errnoOf(error) === 'ENOENT' ? lost() : error;
  }
}

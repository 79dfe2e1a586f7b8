import { type FileHandle, mkdir, open, readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { ignoring } from '../../support/errors/convert.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { locksDirectory } from '../store/leftovers.ts';
import { flockProgram, runProgram } from './tools.ts';

/** `ifFree` is exclusive, and does not wait. */
type Mode = 'shared' | 'exclusive' | 'ifFree';

const flags: Readonly<Record<Mode, string[]>> = { shared: ['-s'], exclusive: ['-x'], ifFree: ['-x', '-n'] };

/** The locks that are held, and those that were never cleared away. */
export const lockNames = async (store: string): Promise<string[]> =>
  (await readdir(locksDirectory(store)).catch(ignoring('ENOENT'))) ?? [];

/** The lock belongs to the open file, so it outlasts `flock`, and the kernel frees it if this process dies. */
export async function acquire(file: FileHandle, mode: Mode, signal: AbortSignal | undefined): Promise<boolean> {
  const argv = [flockProgram(), ...flags[mode], '3'];
  const { succeeded, complaint } = await runProgram(argv, signal, { descriptor: file.fd });
  if (succeeded || (mode === 'ifFree' && complaint === '')) return succeeded;
  throw new SandboxError('Failed', `Cannot take a lock: ${complaint || '`flock` was killed'}.`);
}

/** Does `work` under a lock that all processes respect. Gives `undefined` where `ifFree` finds it taken. */
export async function withLock<T>(
  store: string,
  name: string,
  mode: Mode,
  signal: AbortSignal | undefined,
  work: (descriptor: number) => Promise<T>,
): Promise<T | undefined> {
  await mkdir(locksDirectory(store), { recursive: true, mode: 0o700 });
  const path = join(locksDirectory(store), name);
  for (;;) {
    const file = await open(path, 'a+', 0o600);
    try {
      if (!(await acquire(file, mode, signal))) return undefined;
      // The last holder has removed the file, so this lock keeps nobody out.
      if ((await stat(path).catch(ignoring('ENOENT')))?.ino !== (await file.stat()).ino) continue;
      return await work(file.fd).finally(() => (mode === 'shared' ? undefined : rm(path, { force: true })));
    } finally {
      await file.close();
    }
  }
}

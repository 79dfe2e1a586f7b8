import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { StoredSandbox } from '../store/store.ts';

/** The space of the files that are the sandbox's alone. */
export async function diskBytesOf({ directory }: StoredSandbox, signal: AbortSignal | undefined): Promise<number> {
  const env = { PATH: '/usr/bin:/bin:/run/current-system/sw/bin' };
  // `du` fails over a file that goes as it looks, or a folder that it may not read, and still gives the total.
  const { stdout } = await promisify(execFile)('/bin/sh', ['-c', 'exec du -skx "$1" 2>/dev/null', 'sh', directory], {
    env,
    signal,
  }).catch((error) => (error.stdout ? error : Promise.reject(error)));
  return Number.parseInt(stdout, 10) * 1024;
}

import type { Usage } from '../../support/generated/types.ts';
import { type StoredSandbox, unconfinedSide } from '../store/store.ts';
import { diskBytesOf } from './disk.ts';
import { loadOfMarked } from './processes.ts';

/** Measures from outside, so it starts nothing, and code in the sandbox has no say in the answer. */
export async function usageOf(sandbox: StoredSandbox, signal: AbortSignal | undefined): Promise<Usage> {
  const load = await loadOfMarked([sandbox.token, unconfinedSide(sandbox).token]);
  return { ...load, diskBytes: await diskBytesOf(sandbox, signal) };
}

import type { Usage } from '../../support/generated/types.ts';
import { groupsOf } from '../cgroups/groups.ts';
import { type StoredSandbox, unconfinedSide } from '../store/store.ts';
import { diskBytesOf } from './disk.ts';
import { loadOfGroup } from './group.ts';
import { loadOfMarked, sumOf } from './processes.ts';

/** Measures from outside, so it starts nothing, and code in the sandbox has no say in the answer. */
export async function usageOf(sandbox: StoredSandbox, signal: AbortSignal | undefined): Promise<Usage> {
  const { token, record } = sandbox;
  const [own, escalated] = await Promise.all([loadOfMarked(token), loadOfMarked(unconfinedSide(sandbox).token)]);
  const counted = await Promise.all((await groupsOf(token, record.cgroup)).map(loadOfGroup));
  const exact = counted.find(({ cpuMs }) => cpuMs !== undefined);
  return { ...sumOf([{ ...own, ...exact }, escalated]), diskBytes: await diskBytesOf(sandbox, signal) };
}

import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Load } from './processes.ts';

const figure = (text: string, name: string): number => Number(new RegExp(`^${name} (\\d+)$`, 'm').exec(text)?.[1] ?? 0);

/** What the kernel counts for a group. It counts memory only where that is limited. */
export async function loadOfGroup(group: string): Promise<Partial<Load>> {
  const read = (file: string): Promise<string> => readFile(join(group, file), 'utf8').catch(() => '');
  const [events, cpu, memory] = await Promise.all([read('cgroup.events'), read('cpu.stat'), read('memory.stat')]);
  if (figure(events, 'populated') === 0) return {};
  return {
    cpuMs: Math.round(figure(cpu, 'usage_usec') / 1000),
    // The cache of files is left out, since the kernel takes it back when it must.
    ...(memory && { memoryBytes: figure(memory, 'anon') + figure(memory, 'shmem') }),
  };
}

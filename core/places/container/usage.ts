import type { Usage } from '../../support/generated/types.ts';
import type { Box } from './box.ts';
import { attemptOn } from './engine/command.ts';
import { inspect } from './engine/inspect.ts';
import script from './inside/usage.sh.ts';

/** The engine's `stats` takes seconds and needs cgroups, so a script adds the processes up. */
export async function usageOf({ engine, id }: Box, signal: AbortSignal | undefined): Promise<Usage> {
  const [found] = await inspect(engine, 'container', ['--size', id], signal);
  const disk = found?.bytes === undefined ? {} : { diskBytes: found.bytes };
  if (!found?.running) return { memoryBytes: 0, cpuMs: 0, ...disk };
  const { stdout } = await attemptOn(engine, ['exec', id, '/bin/sh', '-c', script], { signal });
  const [, kibibytes, ticks] = /^(\d{1,12}) (\d{1,12})\n$/.exec(stdout) ?? [];
  return kibibytes === undefined ? disk : { memoryBytes: Number(kibibytes) * 1024, cpuMs: Number(ticks) * 10, ...disk };
}

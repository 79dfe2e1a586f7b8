import type { Exit } from '../../core/command-kit.ts';
import { tell } from './terminal.ts';

export function tellIfOutOfMemory(exit: Pick<Exit, 'outOfMemory'> | undefined): void {
  if (exit?.outOfMemory)
    tell('A process was killed at the sandbox’s memory limit. Give a new sandbox more with --limit memoryMb=<MiB>.');
}

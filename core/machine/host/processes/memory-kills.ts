import { existsSync, openSync, readSync } from 'node:fs';
import type { Exit } from '../../../support/generated/types.ts';

const killedExitCode = 137;

/** A container sees its own cgroup as the top one. */
export function containerMemoryEvents(): number | undefined {
  const path = '/sys/fs/cgroup/memory.events';
  return existsSync(path) ? openSync(path, 'r') : undefined;
}

function killsIn(memoryEvents: number): number {
  const text = Buffer.alloc(512);
  const length = readSync(memoryEvents, text, 0, text.length, 0);
  return Number(/^oom_kill (\d+)/m.exec(text.toString('utf8', 0, length))?.[1] ?? 0);
}

/**
 * Call the watcher as a command starts. What it gives tells whether memory is why that failed. The kernel does not say
 * whom it killed, so each kill explains the command that dies of SIGKILL, or else the first that fails after it.
 */
export function memoryWatcher(memoryEvents: number | undefined): (() => (exit: Exit) => boolean) | undefined {
  if (memoryEvents === undefined) return undefined;
  let accounted = 0;
  return () => {
    const before = killsIn(memoryEvents);
    return ({ exitCode }) => {
      const [kills, explained] = [killsIn(memoryEvents), Math.max(before, accounted)];
      if (exitCode === 0 || kills <= (exitCode === killedExitCode ? before : explained)) return false;
      accounted = exitCode === killedExitCode ? Math.min(kills, explained + 1) : kills;
      return true;
    };
  };
}

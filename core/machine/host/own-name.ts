import { readFileSync } from 'node:fs';
import { smallHeap } from '../../support/small-heap.ts';

// Agents clear up their servers by ending every `node` process. The host must not be one of those.

/** What `ps` shows for the host, in place of its command line. */
export const hostName = 'sandbay-host';

/** The dynamic loader that started this process. A static Node, or another system than Linux, has none. */
function loader(): string[] {
  if (process.platform !== 'linux') return [];
  return /(?<= )\/\S*\/ld-(?:linux|musl|\d)[^/\s]*$/m.exec(readFileSync('/proc/self/maps', 'utf8'))?.slice(0, 1) ?? [];
}

/** Runs a host's script. `killall` and `pidof` go by a process's program, which this way is the loader. */
export function hostCommandLine(script: string, settings: string): { program: string; args: string[] } {
  const [program = '', ...args] = [...loader(), process.execPath, smallHeap, script, settings];
  return { program, args };
}

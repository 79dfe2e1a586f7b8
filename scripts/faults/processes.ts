import { readdirSync, readFileSync, readlinkSync } from 'node:fs';

export interface Running {
  readonly pid: number;
  readonly argv: readonly string[];
}

/**
 * The worker has a PID namespace of its own. So whatever it can see or signal descends from it, and it finds
 * orphans without Sandbay's marks.
 */
export function requireOwnNamespace(outer: string): void {
  if (outer.startsWith('pid:') && readlinkSync('/proc/self/ns/pid') !== outer && process.ppid === 1) return;
  throw new Error('A worker runs only in the namespace that `npm run faults` makes for it.');
}

/** All but the namespace's init, the worker, and zombies. */
export const running = (): Running[] =>
  readdirSync('/proc')
    .map(Number)
    .filter((pid) => pid > 1 && pid !== process.pid)
    .flatMap((pid) => {
      try {
        const line = readFileSync(`/proc/${pid}/cmdline`, 'utf8');
        return line ? [{ pid, argv: line.split('\0').filter(Boolean) }] : [];
      } catch {
        return [];
      }
    });

export const isHost = ({ argv }: Running): boolean =>
  argv.includes('sandbay-host') || (/\/ld-/.test(argv[0] ?? '') && /\/host(-\w+)?\.cjs$/.test(argv[2] ?? ''));
export const isGateway = ({ argv: [, , script = ''] }: Running): boolean => /\/gateway-\w+\.cjs$/.test(script);
export const isSshd = ({ argv }: Running): boolean =>
  /^(\S*\/)?sshd/.test(argv[0] ?? '') || (argv[0] === 'bwrap' && argv.some((word) => word.endsWith('/sshd')));

/** Gives false if it had ended already. */
export function kill({ pid }: Running): boolean {
  try {
    return process.kill(pid, 'SIGKILL');
  } catch {
    return false;
  }
}

import { execFileSync } from 'node:child_process';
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

const runs = ({ argv }: Running, script: RegExp): boolean => argv.some((word) => script.test(word));
const isNode = ({ argv }: Running): boolean => /(^|\/)node$/.test(argv[0] ?? '');

export const isHost = (one: Running): boolean =>
  one.argv.includes('sandbay-host') || (/\/ld-/.test(one.argv[0] ?? '') && runs(one, /\/host(-\w+)?\.cjs$/));
export const isGateway = (one: Running): boolean => isNode(one) && runs(one, /\/gateway-\w+\.cjs$/);
export const isSupervisor = (one: Running): boolean =>
  one.argv[0] === 'sandbay-supervisor' || (isNode(one) && runs(one, /\/supervisor-\w+\.cjs$/));
/** A container, and so a pod, ends with it. */
export const isKeeper = ({ argv }: Running): boolean => argv[0] === '/bin/sh' && argv[2] === 'eval "$KEEPER"';
export const isClient = ({ argv }: Running): boolean => /\/(podman|kubectl)$/.test(argv[0] ?? '');
export const isLink = (one: Running): boolean => isClient(one) && one.argv.includes('exec');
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

/** What a program prints, trimmed. It throws if that fails. */
export const output = (program: string, ...args: string[]): string =>
  execFileSync(program, args, { encoding: 'utf8', stdio: 'pipe' }).trim();

import { createHash } from 'node:crypto';
import { existsSync, readFileSync, readlinkSync } from 'node:fs';
import { homedir, hostname } from 'node:os';
import { errnoOf } from '../errors/convert.ts';

/** The same for all processes that mean the same process by a pid. */
export function pidSpace(): string {
  const [boot, namespace] = ['/proc/sys/kernel/random/boot_id', '/proc/self/ns/pid'];
  const onLinux = existsSync(boot) && existsSync(namespace);
  const facts = onLinux ? [readFileSync(boot, 'utf8'), readlinkSync(namespace)] : [hostname(), homedir()];
  return createHash('sha256').update(facts.join('\0')).digest('hex').slice(0, 20);
}

/** In a container whose first process reaps no orphans, one stays so for ever. */
function isZombie(pid: number): boolean {
  const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
  return stat.startsWith('Z', stat.lastIndexOf(')') + 2);
}

export function hasExited(pid: number): boolean {
  try {
    return process.kill(pid, 0) && isZombie(pid);
  } catch (error) {
    return errnoOf(error) === 'ESRCH';
  }
}

import { closeSync, readdirSync, readFileSync } from 'node:fs';
import { ignoring } from '../../../support/errors/convert.ts';

const closeOnExec = 0o2000000;

function passesOn(descriptor: number): boolean {
  try {
    const [, flags = ''] = /^flags:\s+(\d+)/m.exec(readFileSync(`/proc/self/fdinfo/${descriptor}`, 'latin1')) ?? [];
    return (Number.parseInt(flags, 8) & closeOnExec) === 0;
  } catch (error) {
    return ignoring('ENOENT')(error) ?? false;
  }
}

/**
 * Node keeps the first 16 descriptors that it inherits from its children, and passes higher ones on. So a file that the
 * caller's shell holds open, as with `flock` or `exec {fd}>`, would reach every command, through any wall.
 */
export function closeInherited(): void {
  if (process.platform !== 'linux') return;
  const high = readdirSync('/proc/self/fd')
    .map(Number)
    .filter((descriptor) => descriptor > 15);
  for (const descriptor of high.filter(passesOn)) closeSync(descriptor);
}

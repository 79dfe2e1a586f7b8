import { existsSync, readFileSync, watch } from 'node:fs';
import { dirname } from 'node:path';
import { wallMarks } from '../../../support/generated/checks.ts';
import { decodeJson } from '../wire/frames.ts';
import { lostWall } from './wall-marks.ts';

/** For file systems that report no changes, and users who have run out of watches. */
const pollMs = 250;

const stepsTo = (path: string): string[] => (path === '/' ? [] : [path, ...stepsTo(dirname(path))]);

function hasEnded(pid: string): boolean {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  return stat.charAt(stat.lastIndexOf(')') + 2) === 'Z';
}

/**
 * Runs outside a jail, as the parent that it dies with, and exits when one of its walls is lost.
 * Nothing inside can pause or reach this process.
 */
export function guardWalls([marksFile = '', jail = '']: readonly string[]): void {
  const marks = decodeJson(wallMarks, readFileSync(marksFile));
  const check = (): void => {
    if (lostWall(marks) !== undefined || hasEnded(jail)) process.exit();
  };
  const steps = new Set(marks.flatMap(({ path }) => stepsTo(path)));
  for (const directory of new Set([...steps].map((step) => dirname(step)).filter((path) => existsSync(path)))) {
    const prefix = directory === '/' ? '' : directory;
    try {
      watch(directory, (_, name) => steps.has(`${prefix}/${name}`) && check()).on('error', check);
    } catch {
      // The poll remains.
    }
  }
  process.on('SIGCHLD', check);
  setInterval(check, pollMs);
  check();
}

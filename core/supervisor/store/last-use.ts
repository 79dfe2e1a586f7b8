import { statSync } from 'node:fs';
import { recordPath } from './record.ts';

/** Callers note their use as the record's time of modification. Gives `undefined` once the record is gone. */
export const lastUse = (directory: string): number | undefined =>
  statSync(recordPath(directory), { throwIfNoEntry: false })?.mtimeMs;

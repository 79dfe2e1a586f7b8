import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { StoredSandbox } from '../../supervisor/store/store.ts';

/** It is there until a command can have run on the container's files. Until then its programs are the image's own. */
const sign = ({ directory }: StoredSandbox): string => join(directory, '.untouched');

export const noteUntouched = (stored: StoredSandbox): Promise<void> => writeFile(sign(stored), '');

export const noteTouched = (stored: StoredSandbox): Promise<void> => rm(sign(stored), { force: true });

export const isUntouched = (stored: StoredSandbox): boolean => existsSync(sign(stored));

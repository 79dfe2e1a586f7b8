import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { SandboxError } from '../errors/sandbox-error.ts';
import type { WriteFileInput } from '../generated/types.ts';

/*
 * How processes that know nothing of each other take turns at a file, on either machine.
 *
 * A write with `expected` lays its content beside the file as a claim, removes all other claims, compares the file,
 * and renames its claim over it. Of two writers, one sees the other: it has either removed that claim, so that the
 * rename fails, or it finds the new content. No lock is left for a killed writer to keep.
 *
 * A hold is an empty directory, which git does not see. Such writes fail while it is there. It lapses after the
 * seconds that end its name.
 */

export const sha256 = (content: Uint8Array | string): string => createHash('sha256').update(content).digest('hex');

/** How the names of a file's claims and holds start. */
export const claimPrefix = (path: string): string => `.sandbay-${sha256(posix.basename(path)).slice(0, 16)}-`;

/** How long the hold of this name lasts. A claim gives nothing. */
export function holdMs(name: string): number | undefined {
  const seconds = /\.hold\.(\d+)$/.exec(name)?.[1];
  return seconds === undefined ? undefined : Number(seconds) * 1000;
}

export const notAsExpected = 'it is not as expected, or another write is in the way';

export function checkStrategy({ strategy = 'replace', offset, expected }: WriteFileInput): void {
  const refuse = (field: string, needed: string): SandboxError =>
    new SandboxError('InvalidInput', `With \`${field}\`, \`strategy\` must be "${needed}", but got "${strategy}".`);
  if (offset !== undefined && strategy !== 'inPlace') throw refuse('offset', 'inPlace');
  if (expected !== undefined && strategy !== 'replace') throw refuse('expected', 'replace');
}

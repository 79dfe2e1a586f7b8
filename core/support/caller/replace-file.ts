import { randomUUID } from 'node:crypto';
import { renameSync, statSync, writeFileSync } from 'node:fs';

/** Writes a small file such that nobody sees half of it. A power cut may lose it, or leave it empty. */
export function replaceFile(path: string, content: string | Uint8Array, mode = 0o600): void {
  const temporary = `${path}.${randomUUID()}`;
  writeFileSync(temporary, content, { mode });
  renameSync(temporary, path);
}

/** For a file that is named after its content. One that a power cut has cut short is written again. */
export function ensureFile(path: string, content: string, mode: number): void {
  if (statSync(path, { throwIfNoEntry: false })?.size !== Buffer.byteLength(content)) replaceFile(path, content, mode);
}

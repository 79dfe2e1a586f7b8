import { randomUUID } from 'node:crypto';
import { renameSync, writeFileSync } from 'node:fs';

/** Writes a small file such that nobody sees half of it. */
export function replaceFile(path: string, content: string | Uint8Array, mode = 0o600): void {
  const temporary = `${path}.${randomUUID()}`;
  writeFileSync(temporary, content, { mode });
  renameSync(temporary, path);
}

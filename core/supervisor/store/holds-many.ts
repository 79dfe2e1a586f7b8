import { opendirSync } from 'node:fs';

/** With fewer entries, starting more programs costs more time than it saves. */
export const manyEntries = 2000;

/** Counts no further than it must. The answer only chooses how to copy or remove, so what cannot be read is passed over. */
export function holdsMany(directories: readonly string[]): boolean {
  const pending = [...directories];
  let count = 0;
  for (const path of pending) {
    try {
      const directory = opendirSync(path);
      try {
        for (let entry = directory.readSync(); entry; entry = directory.readSync()) {
          count += 1;
          if (count >= manyEntries) return true;
          if (entry.isDirectory()) pending.push(`${path}/${entry.name}`);
        }
      } finally {
        directory.closeSync();
      }
    } catch {}
  }
  return false;
}

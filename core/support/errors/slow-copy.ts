import { warn } from './warn.ts';

export const slowCopyCode = 'SANDBAY_SLOW_COPY';

let mentioned = false;

/** Once in a process is enough, however many copies it makes. */
export function mentionLayers(): void {
  if (mentioned) return;
  mentioned = true;
  warn(
    "Copying a sandbox's files took several seconds. With `storage: 'layered'`, copies share ignored files such as dependencies.",
    slowCopyCode,
  );
}

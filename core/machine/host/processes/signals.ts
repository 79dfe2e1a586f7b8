import { constants } from 'node:os';

/** Real-time signals go by their numbers, as in `SIG34`, since C libraries differ on where `SIGRTMIN` is. */
export const signalName = (number: number): string =>
  Object.entries(constants.signals).find(([, value]) => value === number)?.[0] ?? `SIG${number}`;

import { okAsync } from 'neverthrow';
import type { Fallible } from '../support/errors/result.ts';
import type { Machine, Usage } from '../support/generated/types.ts';
import type { Driver } from '../support/seam/driver.ts';
import { decodeText } from '../support/streams/decode.ts';

export const usageFromOutside = (driver: Driver, id: string, signal: AbortSignal | undefined): Fallible<Usage> =>
  driver.usage?.(id, signal) ??
  driver.find(id, signal).andThen((placement) => placement.usage?.(signal) ?? okAsync({}));

/** For a provider that cannot look at a sandbox from outside. */
export const usageFromInside = (machine: Machine, signal: AbortSignal | undefined): Fallible<Usage> =>
  machine.run({ command: 'du -skx .', signal }).map(({ stdout }) => {
    const [kilobytes] = /^\d{1,12}(?=\s)/.exec(decodeText(stdout)) ?? [];
    return kilobytes === undefined ? {} : { diskBytes: Number(kilobytes) * 1024 };
  });

import { limits } from '../../spec/limits.ts';
import { CappedOutput } from '../support/streams/capped-output.ts';

export interface Room {
  readonly lines: number;
  readonly bytes: number;
}

/** What a result may hold, less the space for notes. */
export const room: Room = { lines: limits.toolOutputLines - 10, bytes: limits.toolOutputBytes - 1024 };

export const count = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? '' : 's'}`;

/** The first lines, as many as fit. */
export function fitting(lines: readonly string[], within: Room = room): string[] {
  let bytes = 0;
  return lines.slice(0, within.lines).filter((line) => {
    bytes += Buffer.byteLength(line) + 1;
    return bytes <= within.bytes;
  });
}

export const cutLine = (line: string, length: number): string =>
  line.length > length ? `${line.slice(0, length).replace(/[\ud800-\udbff]$/, '')} [... line cut]` : line;

/** The start and the end of a text that does not fit. */
export function headAndTail(text: string, within: Room = room): string {
  const capped = new CappedOutput(within.bytes);
  capped.add(Buffer.from(text));
  const lines = capped.bytes().toString().replace(/\n$/, '').split('\n');
  if (lines.length <= within.lines) return lines.join('\n');
  const half = Math.floor(within.lines / 2);
  const note = `[... at least ${count(lines.length - 2 * half, 'line')} left out ...]`;
  return [...lines.slice(0, half), note, ...lines.slice(-half)].join('\n');
}

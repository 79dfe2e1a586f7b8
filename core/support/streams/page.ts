import { limits } from '../../../spec/limits.ts';
import type { LinePage } from '../generated/types.ts';

/** How much of a page's last line tells whether it is cut: all that may be shown, and a CRLF. */
export const lastLineBytes = limits.pageBytes + 2;

/** No more than this is read only to count lines, since a line of a sparse file can run on for terabytes. */
export const countedBytes = 16 * 2 ** 20;

/** `lastLine` is where the last of the `count` lines starts in `bytes`. That one is cut if it is too long. */
export function decodePage(
  bytes: Buffer,
  { count, lastLine, startsFile }: { count: number; lastLine: number; startsFile: boolean },
): Pick<LinePage, 'lines' | 'truncated'> {
  const most = lastLine + limits.pageBytes;
  const truncated = !['', '\n', '\r\n'].includes(bytes.toString('latin1', most, lastLine + lastLineBytes));
  // As a stream, the decoder holds back a character that the cut has split.
  const decoder = new TextDecoder('utf-8', { ignoreBOM: !startsFile });
  const text = decoder.decode(truncated ? bytes.subarray(0, most) : bytes, { stream: truncated });
  return { lines: text.split(/\r?\n/).slice(0, count), truncated };
}

/**
 * Scripts report in records among their output: a control character, a random token, words and a line feed.
 * So a banner is told from output, and an ending from a lost connection.
 */
export const printRecord = (token: string, words: string): string => `printf '\\036%s %s\\n' ${token} "${words}"`;

export const newToken = (): string => crypto.randomUUID().replaceAll('-', '');

const longestRecord = 128;

/** Where a record starts, or may start once more has arrived. */
function recordStart(bytes: Buffer, mark: Buffer): number {
  const whole = bytes.indexOf(mark);
  if (whole !== -1) return whole;
  const last = bytes.subarray(-mark.length).lastIndexOf(0x1e);
  const at = Math.max(0, bytes.length - mark.length) + last;
  return last !== -1 && mark.subarray(0, bytes.length - at).equals(bytes.subarray(at)) ? at : bytes.length;
}

/** Gives output as bytes, and each of the first `count` records as its words. */
export async function* splitRecords(
  source: AsyncIterable<Uint8Array>,
  token: string,
  count: number,
): AsyncGenerator<Buffer | string[]> {
  const mark = Buffer.from(`\x1e${token} `);
  let held = Buffer.alloc(0);
  let left = count;
  for await (const chunk of source) {
    held = Buffer.concat([held, chunk]);
    while (held.length > 0) {
      const start = left > 0 ? recordStart(held, mark) : held.length;
      if (start > 0) yield held.subarray(0, start);
      held = held.subarray(start);
      const end = held.indexOf('\n');
      if (end === -1 && held.length > longestRecord) throw new Error('A report of the shell is malformed.');
      if (end === -1) break;
      yield held.toString('utf8', mark.length, end).split(' ');
      held = held.subarray(end + 1);
      left -= 1;
    }
  }
  if (held.length > 0) yield held;
}

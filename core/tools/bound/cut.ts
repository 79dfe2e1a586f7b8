import type { Room } from '../output.ts';

/** The lines of a text. A final line break does not start another. */
export function lineCount(text: string): number {
  let lines = text === '' || text.endsWith('\n') ? 0 : 1;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) lines += 1;
  return lines;
}

/** The first whole lines that fit, or as many characters of the first line. A text that fits comes back as it is. */
export function head(text: string, { lines, bytes }: Room): string {
  // No character has more than three bytes for each of its code units.
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(Math.min(bytes, 3 * text.length)));
  const start = text.slice(0, read);
  if (read === text.length && lineCount(text) <= lines) return text;
  const whole = start.slice(0, start.lastIndexOf('\n') + 1);
  return whole === '' ? start : `${whole.slice(0, -1).split('\n', lines).join('\n')}\n`;
}

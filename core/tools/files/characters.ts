// biome-ignore-all lint/suspicious/noControlCharactersInRegex: ISO 2022 switches character sets with these.

/** ISO 2022 writes Japanese, Korean and Chinese with ASCII's own bytes, so it passes for UTF-8. */
export const isIso2022 = (bytes: string): boolean => /\x1b(\$[()*+]?[@-M]|\(I)/.test(bytes);

/** A shifted stretch with its escapes, or an escape alone. */
const shifted = /\x1b(\$\(?[@-Z]|\(I).*?(\x1b\([BJ]|$)|\x0e[^\x0f]*\x0f?|\x1b[NO]..|\x1b[ -/]+[0-~]/gs;

/** GBK, GB 18030, Big5, Johab and the EUC family, and then Shift-JIS, in which some high bytes stand alone. */
const pairs = [/[\x81-\xfe][\x30-\xfe]/g, /[\x81-\x9f\xe0-\xfc][\x40-\xfc]/g];

/**
 * Tells whether a position of a file that is not UTF-8 may lie within a character. Nothing in a file says which
 * encoding it has, so this holds if it does in any of them.
 */
export function withinCharacter(bytes: string): (position: number) => boolean {
  const within = new Uint8Array(bytes.length);
  for (const pattern of isIso2022(bytes) ? [shifted, ...pairs] : pairs) {
    for (const { 0: unit, index } of bytes.matchAll(pattern)) within.fill(1, index + 1, index + unit.length);
  }
  return (position) => within[position] === 1;
}

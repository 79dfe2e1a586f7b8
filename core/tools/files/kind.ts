const wideMarks = ['fffe', 'feff', '0000feff'];

export function hasWideMark(start: Uint8Array): boolean {
  const mark = Buffer.from(start.subarray(0, 4)).toString('hex');
  return wideMarks.some((wide) => mark.startsWith(wide));
}

/** Why a file that starts with these bytes is not text that the tools handle, if it is not. */
export function notText(start: Uint8Array): string | undefined {
  if (hasWideMark(start)) return 'UTF-16 or UTF-32 text (iconv converts it)';
  return start.includes(0) ? 'a binary file, or UTF-16 text without a byte order mark' : undefined;
}

const wideMarks = ['fffe', 'feff', '0000feff'];

/** Why a file that starts with these bytes is not text that the tools handle, if it is not. */
export function notText(start: Uint8Array): string | undefined {
  const mark = Buffer.from(start.subarray(0, 4)).toString('hex');
  if (wideMarks.some((wide) => mark.startsWith(wide))) return 'UTF-16 or UTF-32 text (iconv converts it)';
  return start.includes(0) ? 'a binary file, or UTF-16 text without a byte order mark' : undefined;
}

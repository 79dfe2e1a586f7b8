/** The only way in which text enters a script. */
export const quote = (...words: readonly (string | number)[]): string =>
  words.map((word) => `'${String(word).replaceAll("'", "'\\''")}'`).join(' ');

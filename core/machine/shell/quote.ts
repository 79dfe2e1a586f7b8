/** The only way in which text enters a script. */
export const quote = (...words: readonly (string | number)[]): string =>
  words.map((word) => `'${String(word).replaceAll("'", "'\\''")}'`).join(' ');

/** A command as a person would type it: only the words that need quotes have them. */
export const commandLine = (words: readonly string[]): string =>
  words.map((word) => (/^[\w@%+:,./-]+$/.test(word) ? word : quote(word))).join(' ');

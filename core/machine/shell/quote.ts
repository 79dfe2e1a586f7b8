/** The only way in which text enters a script. */
export const quote = (...words: readonly (string | number)[]): string =>
  words.map((word) => `'${String(word).replaceAll("'", "'\\''")}'`).join(' ');

/** Sets variables ahead of a script, which declares them with `: "${name?}"`. */
export const withVariables = (variables: Readonly<Record<string, string | number>>, script: string): string =>
  `${Object.entries(variables)
    .map(([name, value]) => `${name}=${quote(value)}`)
    .join(' ')}\n${script}`;

/** A command as a person would type it: only the words that need quotes have them. */
export const commandLine = (words: readonly string[]): string =>
  words.map((word) => (/^[\w@%+:,./-]+$/.test(word) ? word : quote(word))).join(' ');

export const flag = (value: boolean | undefined): string => (value ? '1' : '');

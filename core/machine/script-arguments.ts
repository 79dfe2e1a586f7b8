/** Linux caps one argument at 128 KiB, and a character takes up to four bytes. */
const longestPart = 30_000;
const part = new RegExp(`.{1,${longestPart}}`, 'gsu');

/**
 * What makes bash or sh run a script. A long one travels in several arguments, which the shell joins, so it needs
 * no file and leaves stdin to the command. `--` keeps a script that starts with a dash from being read as an option.
 */
export function scriptArguments(script: string): string[] {
  if (Buffer.byteLength(script) <= 4 * longestPart) return ['-c', '--', script];
  const parts = script.match(part) ?? [];
  const joined = parts.map((_, index) => `\${${index + 1}}`).join('');
  return ['-c', '--', `eval "set --; ${joined}"`, 'sh', ...parts];
}

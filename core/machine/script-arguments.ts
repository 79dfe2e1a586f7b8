/** Linux caps one argument at 128 KiB, and a character takes up to four bytes. */
const longestPart = 30_000;
const part = new RegExp(`.{1,${longestPart}}`, 'gsu');

/** Between these two goes the shell's own name, for `$0`. */
interface ScriptArguments {
  readonly before: readonly string[];
  readonly after: readonly string[];
}

/**
 * What makes bash or sh run a script. A long one travels in several arguments, which the shell joins, so it needs
 * no file and leaves stdin to the command. `--` keeps a script that starts with a dash from being read as an option.
 */
export function scriptArguments(script: string): ScriptArguments {
  if (Buffer.byteLength(script) <= 4 * longestPart) return { before: ['-c', '--', script], after: [] };
  const parts = script.match(part) ?? [];
  const joined = parts.map((_, index) => `\${${index + 1}}`).join('');
  return { before: ['-c', '--', `eval "set --; ${joined}"`], after: parts };
}

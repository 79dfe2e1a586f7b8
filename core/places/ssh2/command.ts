/** Dropbear takes commands of up to 9000 bytes. */
const longestCommand = 8000;

/** As a `printf` format, with none of the characters that sh, csh or fish read inside single quotes. */
const encode = (script: string): string =>
  Buffer.from(script)
    .toString('latin1')
    .replace(/[^ -~]|['\\!%]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`);

/**
 * An SSH server hands a command to the account's shell, which can be any. This one means the same to all of them.
 * A long script goes ahead of the input instead, which costs a round trip. `runner` is the words that run the sh.
 */
export function shCommand(script: string, runner = 'exec'): { command: string; input?: string } {
  const command = `${runner} sh -c 'eval "$(printf "$1")"' sh '${encode(`shift\n${script}`)}'`;
  if (command.length <= longestCommand) return { command };
  return {
    command: `${runner} sh -c 'read -r _s && eval "$(printf "$_s")"'`,
    input: `${encode(`unset _s\n${script}`)}\n`,
  };
}

import { unwrap } from '../../../core/command-kit.ts';
import type { Command } from '../command.ts';
import bash from '../completion/bash.sh.ts';
import { candidates } from '../completion/candidates.ts';
import zsh from '../completion/zsh.sh.ts';
import { usageError } from '../flags.ts';
import { print } from '../terminal.ts';

const fish = `function __sandbay
  set -l word (commandline -ct)
  sandbay completion fish -- (commandline -opc)[2..] "$word" 2>/dev/null | string match -r '.+'
  or __fish_complete_path "$word"
end
complete -c sandbay -f -a '(__sandbay)'
`;

/** Each asks the command itself at every Tab, so none of them knows a command or a flag. */
const scripts = new Map(Object.entries({ bash, zsh, fish }));

/** `all` is given, since the table that holds this command cannot be imported here. */
export const completion = (all: () => Promise<Command[]>): Command => ({
  name: 'completion',
  usage: 'bash|zsh|fish',
  summary: 'Print a script that makes your shell complete commands, flags and ids.',
  flags: [],
  operands: { least: 0, most: Number.POSITIVE_INFINITY },
  placeless: true,

  async run({ operands: [shell = '', ...words] }) {
    const script = scripts.get(shell);
    if (script === undefined) throw usageError(`Name a shell: bash, zsh or fish${shell && `, not "${shell}"`}.`);
    const found = words.length > 0 && (await candidates(await all(), words));
    await unwrap(print(found ? found.map((word) => `${word}\n`).join('') : script));
    return 0;
  },
});

import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { StartTerminalInput } from '../../support/generated/types.ts';

/** Turns `shell` and `login` into an `argv`, so that what is approved is exactly what runs. */
export function withShell({ shell, login, ...input }: StartTerminalInput): Omit<StartTerminalInput, 'shell' | 'login'> {
  if (shell === undefined && !login) return input;
  const { command, ...rest } = input;
  if (command === undefined) {
    throw new SandboxError('InvalidInput', '`shell` and `login` go with `command`, since `argv` runs without a shell.');
  }
  // Not every shell takes `--`, so a space keeps the script from being read as an option.
  const script = command.replace(/^(?=[-+])/, ' ');
  return { ...rest, argv: [shell ?? 'bash', ...(login ? ['-l'] : []), '-c', script] };
}

import { shellConnection } from '../../machine/shell/connection.ts';
import type { Shell } from '../../machine/shell/shell.ts';
import { attempt, unwrap } from '../../support/errors/result.ts';
import { firstContact } from '../custom/first-contact.ts';
import type { Reached } from '../custom/held.ts';
import { emulatedConnection, type RunCommand } from './emulated.ts';

/** How another framework's sandbox is reached. */
export interface Access {
  /** Default: where its scripts start. */
  readonly root?: string | undefined;
  shell(): Shell | Promise<Shell>;
  /** For one whose `shell` does not work. */
  readonly fallback?: Shell;
  /** Its own way to run a command, for a shell that is only emulated. */
  readonly run?: RunCommand;
}

export async function contact(
  name: string,
  { root: wanted, shell: preferred, fallback, run }: Access,
  signal?: AbortSignal,
): Promise<Reached> {
  const meet = async (shell: Shell): Promise<Reached> => {
    const { root, lacking } = await firstContact(name, shell, wanted, signal);
    const open: Reached['open'] = (settings) =>
      run && lacking.length > 0
        ? emulatedConnection({ name, shell, run, lacking }, settings)
        : shellConnection(shell, settings);
    return { root, open };
  };
  const first = attempt(async () => meet(await preferred()));
  return unwrap(fallback ? first.orElse(() => attempt(() => meet(fallback))) : first);
}

import { isatty } from 'node:tty';
import {
  Attachment,
  attachToProgram,
  type Blocked,
  type Exit,
  filesAreLost,
  type Program,
  type Sandbox,
  startWatcher,
  unwrap,
  type Watcher,
  waitForProgram,
  whileWatching,
} from '../../core/command-kit.ts';
import type { Arguments } from './arguments.ts';
import { blockedTeller } from './blocked.ts';
import { tellIfOutOfMemory } from './limits.ts';
import { placeFlags, suggest } from './providers.ts';
import { failed } from './report.ts';
import { withScreen } from './screen.ts';
import { type Interrupts, tell } from './terminal.ts';

export const hasTerminal = (args: Arguments): boolean => isatty(0) && isatty(1) && !args.has('json');

export const howToReturn = (args: Arguments, id: string): string =>
  `Go back to it with ${suggest(args, 'attach', id)}, or read its output with ${suggest(args, 'logs', id)}.`;

/** Starts the background process that holds a sandbox's ports, with those that this command names. */
export function watcherFor(args: Arguments, id: string): Watcher {
  const ports = (['port', 'forward'] as const).flatMap((flag) => args.all(flag).map((port) => `--${flag}=${port}`));
  return startWatcher(process.argv[1] ?? '', [id, ...placeFlags(args), ...ports]);
}

/** Says how a program ended and how to get at its work, and gives the exit code. */
export function tellEnded(args: Arguments, id: string, exit: Exit | undefined): number {
  const how = exit?.outcome === 'timedOut' ? 'timed out' : `has ended with exit code ${exit?.exitCode}`;
  tell(`The program in sandbox ${id} ${exit ? how : 'was cut off, as its host died or its machine restarted'}.`);
  tellIfOutOfMemory(exit);
  tell(
    `The sandbox is kept. See its work with ${suggest(args, 'diff', id)}, and take it with ${suggest(args, 'apply', id)}.`,
  );
  return exit?.exitCode ?? failed;
}

/** Lends the user's terminal to the program whose id `begin` gives, and gives the exit code. */
export async function stayAttached(
  args: Arguments,
  sandbox: Sandbox,
  interrupts: Interrupts,
  begin: (traits: Omit<Program, 'argv'>) => Promise<string>,
  ports: readonly string[],
): Promise<number> {
  const { signal } = interrupts;
  // A notice in the middle of the program's screen would spoil it, so they wait for the end.
  const blocked: Blocked[] = [];
  const [id, parting] = await whileWatching(
    sandbox,
    (host) => blocked.push(host),
    () =>
      withScreen(async (screen) => {
        const attachment = new Attachment(screen);
        const id = await begin(await attachment.traits());
        return [id, await attachToProgram(sandbox, id, attachment, signal)] as const;
      }),
  );
  const tellBlocked = blockedTeller(args, true);
  for (const host of blocked) tellBlocked(host);

  if (parting.isErr()) {
    tell(parting.error.message);
    if (!filesAreLost(parting.error))
      tell(`The program in sandbox ${sandbox.id} may still run. ${howToReturn(args, sandbox.id)}`);
    return failed;
  }
  const exit = parting.value;
  if (typeof exit === 'object') return tellEnded(args, sandbox.id, await unwrap(waitForProgram(sandbox, { id, exit })));
  const why = exit === 'left' ? 'Detached' : 'Another terminal has attached';
  for (const notice of ports) tell(notice);
  tell(`${why}. The program runs on in sandbox ${sandbox.id}. ${howToReturn(args, sandbox.id)}`);
  return interrupts.exitCode ?? 0;
}

import { posix } from 'node:path';
import { errAsync, okAsync } from 'neverthrow';
import { attempt, type Fallible, unwrap } from '../support/errors/result.ts';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import type { Provider, Sandbox, StartTerminalInput } from '../support/generated/types.ts';
import { keep } from '../workspace/saved/keep.ts';
import { noteWorking } from './activity.ts';
import { createForPlan, type SetupObserver } from './fresh.ts';
import { lastOf } from './plan/entries.ts';
import type { Plan } from './plan/settle.ts';
import { readStorage } from './plan/values.ts';
import { rememberProgram } from './remembered.ts';
import { detachNotice } from './start-attach.ts';
import { type StartPlace, startPlace } from './start-place.ts';
import { isRunning, programsOf } from './started.ts';

/** A sandbox that is ready for a program. */
export interface Site {
  readonly sandbox: Sandbox;
  readonly place: StartPlace;
}

/** Only an idle sandbox makes layers, and only for a copy. Without this, each fork of a program at work would copy all. */
function makeLayers(provider: Provider, plan: Plan, sandbox: Sandbox, signal: AbortSignal): Fallible<void> {
  const storage = lastOf(plan.entries, 'storage');
  if (!storage || readStorage(storage) !== 'layered') return okAsync();
  return sandbox.snapshot({ label: 'temporary', signal }).andThen(({ id }) => provider.removeSnapshot({ id }));
}

/** Makes a kept sandbox with a fresh checkout. If that fails, nothing is left. */
export const newSite = (
  provider: Provider,
  plan: Plan,
  input: Parameters<typeof createForPlan>[2],
  observer: SetupObserver,
): Fallible<Site> =>
  createForPlan(provider, plan, input, observer).andThen((sandbox) =>
    programsOf(sandbox)
      .andThen(() => plan.workspace.open({ sessionId: 'start', sandbox, signal: input.signal }))
      .andThen(({ directory }) => startPlace(sandbox, directory, plan.subfolder, plan.env))
      .andThrough(() => makeLayers(provider, plan, sandbox, input.signal))
      .andThrough(() => keep(sandbox))
      .map((place) => ({ sandbox, place }))
      .orTee(() => sandbox.destroy()),
  );

/** A sandbox runs one program at a time, so that its id is enough to attach. */
export const requireIdle = (sandbox: Sandbox): Fallible<void> =>
  attempt(async () => {
    const running = (await unwrap(programsOf(sandbox))).find(isRunning);
    if (!running) return;
    const message = `Sandbox "${sandbox.id}" still runs \`${running.command}\`. Go back to it with \`sandbay attach\`, or end it with \`sandbay stop\`.`;
    throw new SandboxError('AlreadyExists', message);
  });

export interface Program extends Pick<StartTerminalInput, 'columns' | 'rows' | 'colours' | 'timeoutMs'> {
  readonly argv: readonly string[];
  /** What a person should see above its output, such as where its ports are. */
  readonly notices?: readonly string[];
}

/** Starts a program on a terminal that lives in the sandbox, and gives that terminal's id. */
export const startProgram = ({ sandbox, place }: Site, { notices = [], ...program }: Program): Fallible<string> =>
  keep(sandbox)
    .andThen(() => {
      const unread = { yieldTimeMs: 0, maxOutputTokens: 0 };
      const own = { detached: true, alone: true, greeting: [...notices, `${detachNotice(sandbox)}.`].join('\n') };
      return sandbox.startTerminal({ ...program, argv: [...program.argv], ...place, ...unread, ...own });
    })
    .orElse((error) =>
      (error.code === 'AlreadyExists' ? requireIdle(sandbox) : okAsync()).andThen(() => errAsync(error)),
    )
    .andThrough(() => noteWorking(sandbox))
    .andTee(() => rememberProgram(sandbox, posix.basename(program.argv[0] ?? '')))
    .map(({ id }) => id);

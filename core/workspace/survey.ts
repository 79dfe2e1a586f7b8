import { err, ok, okAsync, ResultAsync } from 'neverthrow';
import type { Fallible } from '../support/errors/result.ts';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import type { Sandbox } from '../support/generated/types.ts';
import { own } from '../support/own-command.ts';
import { type Session, stateDirectory } from './layout.ts';
import { sessionIn } from './record.ts';
import script from './survey.sh.ts';

export interface ClosedSession {
  readonly session: Session;
  /** Its patch, in the sandbox. */
  readonly path: string;
  readonly expiry: number;
  readonly unread: boolean;
  readonly hasPatch: boolean;
}

export interface Survey {
  readonly sessions: Session[];
  /** Those with a patch. The one that was to expire last comes first. */
  readonly closed: ClosedSession[];
  /** The same, with those that left only other work. */
  readonly remains: ClosedSession[];
  /** True even if nothing is left of them. */
  readonly hadSessions: boolean;
}

const isMissing = (sandbox: Sandbox, path: string): Fallible<boolean> =>
  sandbox
    .readFile({ path })
    .map(() => false)
    .orElse(({ code }) => ok(code === 'NotFound' || code === 'NotDirectory'));

function parse(sandbox: Sandbox, printed: string): Fallible<Survey> {
  const lines = [...printed.matchAll(/^(\S+) ([01])([01]) (\d+) ([^\n]*)/gm)];
  const entries = lines.map(([, entry = '', unread, hasPatch, expiry, text = '']) => {
    const directory = `${stateDirectory(sandbox)}/${entry}`;
    return sessionIn(sandbox, directory, text).map((session) => ({
      isOpen: entry.startsWith('sessions/'),
      session,
      path: `${directory}/patch`,
      expiry: Number(expiry),
      unread: unread === '1',
      hasPatch: hasPatch === '1',
    }));
  });
  return ResultAsync.combine(entries).map((all) => ({
    sessions: all
      .filter(({ isOpen }) => isOpen)
      .map(({ session }) => session)
      .reverse(),
    closed: all.filter(({ isOpen, hasPatch }) => !isOpen && hasPatch),
    remains: all.filter(({ isOpen }) => !isOpen),
    hadSessions: printed !== '',
  }));
}

/** The sessions of a sandbox, from its records alone. Where none was ever opened, no command runs. */
export function survey(sandbox: Sandbox, signal?: AbortSignal): Fallible<Survey> {
  const state = stateDirectory(sandbox);
  const list = (): Fallible<Survey> =>
    sandbox
      .exec(own({ argv: ['sh', '-c', script, 'sandbay', state, `${Date.now()}`], signal }))
      .andThen(({ exitCode, stdout, stderr, truncated }) => {
        if (exitCode === 0 && !truncated) return parse(sandbox, stdout);
        const message = `Cannot list the sessions in ${state}: ${stderr.trim() || 'the list was cut short'}`;
        return err(new SandboxError('WorkspaceFailed', message, { details: { step: 'record', stderr } }));
      });
  // Some sandboxes call a directory missing when it is read as a file, and an agent may remove the file.
  return isMissing(sandbox, state)
    .andThen((missing) => (missing ? isMissing(sandbox, `${state}/.gitignore`) : okAsync(false)))
    .andThen((missing) => (missing ? okAsync({ sessions: [], closed: [], remains: [], hadSessions: false }) : list()));
}

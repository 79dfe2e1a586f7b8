import { randomBytes } from 'node:crypto';
import { posix } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { err, ok, okAsync, Result, ResultAsync, safeTry } from 'neverthrow';
import { limits } from '../../spec/limits.ts';
import { attempt, type Fallible } from '../support/errors/result.ts';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import type { SessionRecord, WorkspaceOpenInput, WorkspaceOptions } from '../support/generated/types.ts';
import type { Course, Source } from './course.ts';
import { exits } from './exits.ts';
import { narrow, type Session, sessionName } from './layout.ts';
import type { Planned } from './plan.ts';
import { parseRecord, recordPath, recordText } from './record.ts';
import abandon from './scripts/abandon.sh.ts';
import createScript from './scripts/create.sh.ts';
import { attending } from './setup.ts';
import { execStep, runStep, type Step, stepFailure } from './step.ts';
import { supply } from './supply.ts';

export const taken = ({ sessionId, directory }: Session, message: string): SandboxError =>
  new SandboxError('AlreadyExists', message, { details: { sessionId, directory } });

interface Opening {
  readonly session: Session;
  readonly sources: readonly Source[];
  /** The first arguments of the `create` script. */
  readonly args: readonly string[];
  readonly signal: AbortSignal | undefined;
}

/** Makes the checkouts, unless another caller has: then it gives that one's session. Most often it is one command. */
const checkOut = ({ session, sources, args, signal }: Opening): Fallible<Session | undefined> =>
  safeTry(async function* () {
    const { sandbox, sessionId, directory, settings } = session;
    const occupied = `Cannot check out into ${directory}: it is not an empty directory. Choose another \`directory\` or session id.`;
    const refusals = { [exits.occupied]: () => taken(session, occupied) };
    let filled = false;
    // Timed on this side, so that no two clocks need to agree.
    let claim = { text: 'none', seenAt: performance.now() };
    for (let lapsed = 'none'; ; ) {
      const step: Step = {
        name: 'checkout',
        script: createScript,
        args: [...args, lapsed, `${Date.now()}`, ...sources.flatMap(({ startArguments }) => startArguments)],
        signal,
        refusals,
      };
      const result = yield* execStep(session, step);
      const { exitCode, stdout } = result;
      if (exitCode === 0)
        return stdout ? parseRecord(sandbox, recordPath(sandbox, sessionId), stdout, settings) : ok(undefined);
      if (exitCode === exits.busy) {
        if (stdout !== claim.text) claim = { text: stdout, seenAt: performance.now() };
        if (performance.now() - claim.seenAt > limits.abandonedSetupMs) lapsed = claim.text;
        else await delay(200);
      } else if (exitCode === exits.lacking && !filled) {
        // All are awaited, so that none is still at work when a failure is reported.
        const fills = await Promise.all(sources.map(({ fill, repository }) => fill(narrow(session, repository))));
        for (const outcome of fills) yield* outcome;
        filled = true;
      } else return err(stepFailure(session, step, result));
    }
  });

/** Gives nothing if another caller took the session over during its set-up. */
const make = (
  sources: readonly Source[],
  course: Course | undefined,
  options: WorkspaceOptions,
  input: WorkspaceOpenInput,
): Fallible<Session | undefined> =>
  attempt(async () => {
    const { sandbox, sessionId, signal } = input;
    const record: SessionRecord = {
      format: 2,
      sessionId,
      instance: randomBytes(16).toString('hex'),
      directory: posix.resolve(sandbox.root, input.directory ?? sessionName(sessionId)),
      repositories: sources.map(({ repository }) => repository),
    };
    const session: Session = { ...record, sandbox, settings: options };
    const args = [recordText(sandbox, record), course?.bringsFiles ? 'prepared' : course ? 'yes' : ''];

    const made = await checkOut({ session, sources, args, signal }).andThrough((other) =>
      other || !course
        ? ok()
        : attempt(() => attending(session, () => course.work(session))).andThen(() =>
            runStep(session, { name: 'checkout', ...course.last, signal }),
          ),
    );
    if (made.isOk()) return made.value ?? session;
    // If this fails too, the next open discards what is left.
    const undone = await runStep({ ...session, settings: {} }, { name: 'checkout', script: abandon });
    const overtaken = undone.isErr() && undone.error.code === 'CheckoutLost';
    const inSetup = made.error.code === 'SetupFailed' || made.error.code === 'CheckoutLost';
    if (overtaken && inSetup) return undefined;
    throw made.error;
  });

/** Makes a session, or leaves none of it. */
export function createSession(
  planned: readonly Planned[],
  options: WorkspaceOptions,
  input: WorkspaceOpenInput,
  chooseCourse: (sources: readonly Source[]) => Promise<Course | undefined>,
): Fallible<Session> {
  const resolve = ({ key, origin, repositoryPath }: Planned): Fallible<Source> =>
    supply(origin, input, options).map((source) => {
      const bare = repositoryPath && posix.resolve(input.sandbox.root, repositoryPath);
      return { ...source, repository: { name: origin.name, path: key, base: source.commit, bare } };
    });
  const once = async (): Promise<Result<Session | undefined, SandboxError>> => {
    const resolved = await Promise.all(planned.map(resolve));
    try {
      return await Result.combine(resolved).asyncAndThen((sources) =>
        attempt(() => chooseCourse(sources)).andThen((course) => make(sources, course, options, input)),
      );
    } finally {
      await Promise.all(resolved.map((source) => source.unwrapOr(undefined)?.release?.()));
    }
  };
  return new ResultAsync(once()).andThen((session) =>
    session ? okAsync(session) : createSession(planned, options, input, chooseCourse),
  );
}

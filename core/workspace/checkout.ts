import { posix } from 'node:path';
import { errAsync, okAsync } from 'neverthrow';
import { attempt, type Fallible } from '../support/errors/result.ts';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import { guardCheckout, guardRepositoryCheckout } from '../support/generated/guards.ts';
import type { Checkout, RepositoryCheckout } from '../support/generated/types.ts';
import { hiddenField } from '../support/hidden-field.ts';
import { under } from '../support/paths.ts';
import { guard } from '../support/validation/guard.ts';
import { changedFiles, readPatch, takePatch } from './changes.ts';
import { restore, saveCheckpoint } from './checkpoints.ts';
import { closeSession } from './closed.ts';
import { baseOf, narrow, type Session, sessionName } from './layout.ts';
import { writeLocalFile } from './local-file.ts';
import type { Planned } from './plan.ts';
import { publish } from './publish/index.ts';

type State = 'open' | 'suspended' | 'closed';

/** What stands behind a checkout's handle, for the parts of Sandbay that need more than users do. */
interface Behind {
  readonly session: Session;
  /** Fails once the handle is suspended or closed, for those that reach its files through the sandbox. */
  stillOpen(): Fallible<void>;
}

const behind = hiddenField<Behind>();

export const behindCheckout = (handle: Checkout | RepositoryCheckout | undefined): Behind | undefined =>
  behind.ofOriginal(handle);

/** Builds the checkout that users hold. */
export function checkoutHandle(opened: Session, planned: readonly Planned[] = []): Checkout {
  let session = opened;
  const { sandbox, sessionId } = session;
  let state: State = 'open';
  const refuse = (): Fallible<never> =>
    errAsync(new SandboxError('Closed', `Session ${JSON.stringify(sessionId)} is ${state}. Open it again to go on.`));
  const whileOpen = <T>(work: () => Fallible<T>): Fallible<T> => (state === 'open' ? work() : refuse());
  const untilClosed = <T>(work: () => Fallible<T>): Fallible<T> => (state === 'closed' ? refuse() : work());
  const stillOpen = (): Fallible<void> => whileOpen(() => okAsync());

  /** The repository at this path, or else all of them, with the bases that this handle last heard of. */
  const partAt = (path?: string): Session => {
    const repository = session.repositories.find((one) => one.path === path);
    return repository ? narrow(session, repository) : session;
  };
  const behindPart = (path?: string): Behind => ({
    get session() {
      return partAt(path);
    },
    stillOpen,
  });

  const filesOf = (path?: string): Omit<RepositoryCheckout, 'name' | 'base'> => {
    const part = partAt(path);
    return {
      directory: part.directory,
      branch: `session/${sessionName(sessionId)}`,
      exec: (input) =>
        whileOpen(() => sandbox.exec({ ...input, cwd: posix.resolve(part.directory, input.cwd ?? '.') })),
      spawn: (input) =>
        whileOpen(() => sandbox.spawn({ ...input, cwd: posix.resolve(part.directory, input.cwd ?? '.') })),
      readFile: (input) => untilClosed(() => sandbox.readFile({ ...input, path: under(part.directory, input.path) })),
      writeFile: (input) => whileOpen(() => sandbox.writeFile({ ...input, path: under(part.directory, input.path) })),
      writeLocalFile: (input) => whileOpen(() => writeLocalFile(part, input)),
      changes: (input) => untilClosed(() => takePatch(part, (file) => readPatch(sandbox, file, input?.signal), input)),
      changedFiles: (input) => untilClosed(() => changedFiles(part, path ?? '.', input)),
      update: (input = {}) =>
        whileOpen(() =>
          attempt(async () => {
            const outcome = await (await import('./update/update.ts')).update(session, planned, path, input);
            session = outcome.session;
            return outcome.updated;
          }),
        ),
      publish: (input) =>
        untilClosed(() => {
          // A lone repository is published as itself, whatever its key.
          const [only, other] = part.repositories;
          return publish(
            planned.find((one) => one.key === (path ?? only?.path))?.origin,
            only && !other ? narrow(part, only) : part,
            input,
          );
        }),
    };
  };

  const repositories = session.repositories.map(({ path }) => {
    const handle = guardRepositoryCheckout(guard, {
      name: path,
      ...filesOf(path),
      get base() {
        return baseOf(partAt(path));
      },
    });
    return behind.attach(handle, behindPart(path));
  });

  const checkout = guardCheckout(guard, {
    sessionId,
    ...filesOf(),
    get base() {
      return baseOf(session);
    },
    repositories: Object.freeze(repositories),
    repository: ({ name }) => {
      const found = repositories.find((repository) => repository.name === name);
      if (found) return okAsync(found);
      const names = repositories.map((repository) => JSON.stringify(repository.name)).join(', ');
      const message = `Session ${JSON.stringify(sessionId)} has no repository ${JSON.stringify(name)}. It has ${names}.`;
      return errAsync(new SandboxError('NotFound', message, { details: { sessionId, repository: name } }));
    },
    checkpoint: (input) => untilClosed(() => saveCheckpoint(session, input?.signal)),
    restore: (input) => whileOpen(() => restore(session, input)),
    suspend: () =>
      untilClosed(() => {
        state = 'suspended';
        return okAsync();
      }),
    close: (input) =>
      state === 'closed'
        ? okAsync()
        : closeSession(session, input?.signal).map(() => {
            state = 'closed';
          }),
  });
  return behind.attach(checkout, behindPart());
}

import { randomBytes } from 'node:crypto';
import { userRegistries } from '../../gateway/registries/index.ts';
import { attempt, type Fallible, unwrap } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { Template, WorkspaceOptions, WorkspaceTemplateInput } from '../../support/generated/types.ts';
import { type Course, furnishAll, type Source } from '../course.ts';
import { createSession } from '../create.ts';
import type { Planned } from '../plan.ts';
import { runCommands, type SetupCommand, setupCommands } from '../setup.ts';
import { packageCaches } from './caches.ts';
import { digest, inputsOf, wordsOf } from './inputs.ts';
import park from './park.sh.ts';
import { keptDirectory, keyOf, preparedPrefix, projectName } from './place.ts';
import { toolchainOf } from './toolchain.ts';

/** Raise it when a prepared checkout from an earlier release can no longer be adopted. */
const layoutVersion = 2;

/** A cold install of a large project can compile for a long time. */
const defaultTimeoutMs = 60 * 60_000;

// These would name an environment in HOME after the project's path, and not find it once the project has moved.
const env = { POETRY_VIRTUALENVS_IN_PROJECT: 'true', PIPENV_VENV_IN_PROJECT: '1' };

/** Absent if some source can be read only in a sandbox. */
async function currentInputs(
  planned: readonly Planned[],
  commands: readonly SetupCommand[],
  signal: AbortSignal | undefined,
): Promise<string | undefined> {
  const resolvers = planned.flatMap(({ origin }) => origin.resolveHere ?? []);
  if (resolvers.length < planned.length) return undefined;
  const resolved = await Promise.all(resolvers.map((resolve) => resolve(signal)));
  try {
    return await inputsOf(await Promise.all(resolved.map((one) => unwrap(Promise.resolve(one)))), commands);
  } finally {
    await Promise.all(resolved.map((source) => source.unwrapOr(undefined)?.release?.()));
  }
}

const outdated = (): SandboxError =>
  new SandboxError(
    'SetupFailed',
    'a lock file or manifest changed after the template was made. Try again with a new one.',
  );

export const workspaceTemplate = (
  planned: readonly Planned[],
  options: WorkspaceOptions,
  { onOutput, signal }: WorkspaceTemplateInput = {},
): Fallible<Template> =>
  attempt(async () => {
    const commands = setupCommands(planned, options, defaultTimeoutMs);
    const key = keyOf(planned, commands);
    const [expected, registries] = await Promise.all([
      currentInputs(planned, commands, signal),
      unwrap(userRegistries()),
    ]);

    const prepare: Template['prepare'] = ({ sandbox, signal, stored }) => {
      async function course(sources: readonly Source[]): Promise<Course> {
        const inputs = await inputsOf(sources, commands);
        // The result would be kept under the identity of other files.
        if (stored && inputs !== expected) throw outdated();
        const history = sources.some(({ isPinned }) => isPinned) ? 'none' : 'published';
        return {
          async work(session) {
            await furnishAll(session, sources);
            await unwrap(registries.install(sandbox));
            const run = () => attempt(() => runCommands(session, commands, signal, { onOutput, env }));
            await unwrap(registries.whileLent(sandbox, run));
          },
          last: { script: park, args: [keptDirectory(sandbox, key), inputs, stored ? history : 'all'] },
        };
      }
      if (commands.length === 0) return undefined;
      const sessionId = `${preparedPrefix}${randomBytes(4).toString('hex')}`;
      return createSession(planned, options, { sandbox, sessionId, signal }, course);
    };

    const identity =
      expected && digest([layoutVersion, key, expected, toolchainOf(wordsOf(commands)), registries.identity]);
    return {
      name: 'workspace',
      identity,
      network: registries.network,
      env: {},
      caches: { key: planned.map(projectName).join(), paths: [...packageCaches] },
      prepare,
    };
  });

import { unwrap, whenMissing } from '../../support/errors/result.ts';
import type { WorkspaceOpenInput, WorkspaceOptions } from '../../support/generated/types.ts';
import { type Course, furnishAll, plainCourse, type Source } from '../course.ts';
import type { Planned } from '../plan.ts';
import { runCommands, setupCommands } from '../setup.ts';
import { runStep } from '../step.ts';
import adopt from './adopt.sh.ts';
import commitApart from './commit-apart.sh.ts';
import { inputsOf } from './inputs.ts';
import { keptDirectory, keyOf } from './place.ts';

/** Adopts what the workspace's template prepared in this sandbox, if that can serve, or else runs the set-up. */
export async function openingCourse(
  planned: readonly Planned[],
  options: WorkspaceOptions,
  { sandbox, signal }: WorkspaceOpenInput,
  sources: readonly Source[],
): Promise<Course | undefined> {
  const commands = setupCommands(planned, options);
  const kept = keptDirectory(sandbox, keyOf(planned, commands));
  const isPrepared =
    commands.length > 0 &&
    (await unwrap(sandbox.readFile({ path: `${kept}/inputs`, signal }).orElse(whenMissing(undefined))));
  if (!isPrepared) return plainCourse(sources, commands, signal);
  const args = [kept, await inputsOf(sources, commands)];
  return {
    bringsFiles: true,
    async work(session) {
      const printed = await unwrap(runStep(session, { name: 'checkout', script: adopt, args, signal }));
      await furnishAll(session, sources);
      if (!printed.includes('adopted')) await runCommands(session, commands, signal);
    },
    last: { script: commitApart },
  };
}

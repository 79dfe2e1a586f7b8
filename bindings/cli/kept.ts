import { posix } from 'node:path';
import {
  type ProgramPlan,
  resupply,
  type Sandbox,
  type StartPlace,
  startPlace,
  unwrap,
  workingDirectory,
} from '../../core/command-kit.ts';
import { blame } from './plan.ts';
import { tell } from './terminal.ts';

/** Gives a kept sandbox its secrets, tells what it still lacks, and gives a program's folder and variables. */
export async function reenter(sandbox: Sandbox, given: ProgramPlan): Promise<StartPlace> {
  const { env, subfolder, notices } = await unwrap(resupply(sandbox, given).mapErr((error) => blame(error, given)));
  for (const notice of notices) tell(notice);
  const top = await unwrap(workingDirectory(sandbox));
  const place = await startPlace(sandbox, top, subfolder, env);
  if (place.isOk()) return place.value;
  if (place.error.code !== 'NotFound') throw place.error;
  // A sandbox whose folders have moved is one that people need to look into.
  tell(`The sandbox has no folder ${JSON.stringify(posix.join(top, subfolder))} any more, so this starts above it.`);
  return unwrap(startPlace(sandbox, top, '', env).orElse(() => startPlace(sandbox, sandbox.root, '', env)));
}

import type { Sandbox } from '../../support/generated/types.ts';
import { stateDirectory } from '../layout.ts';
import type { Planned } from '../plan.ts';
import type { SetupCommand } from '../setup.ts';
import { digest } from './inputs.ts';

/*
 * <root>/prepared-<random>           the files that set-up left; once a session has them, a link to its directory,
 *                                    or with layered storage the target of that directory, and then `name` is gone
 * <root>/.sandbay/prepared/<key>/
 *   inputs                           the digest of the files that decided the set-up, written last
 *   name, directory.path, home.path  `prepared-<random>`, and the paths that set-up saw
 *   node-modules                     the directories in which pnpm may have noted those paths
 *   repositories/<number>/           its index, and what set-up added to its git directory;
 *                                    the session that moves `repositories` away has the files
 */

export const preparedPrefix = 'prepared-';

export const projectName = ({ origin }: Planned): string => origin.project ?? origin.name;

/** Names the prepared checkout of one workspace. */
export const keyOf = (planned: readonly Planned[], commands: readonly SetupCommand[]): string =>
  digest([
    planned.map((one) => [one.key, projectName(one), one.repositoryPath]),
    commands.map(({ command, key, env }) => [command, key, Object.entries(env).sort()]),
  ]).slice(0, 32);

export const keptDirectory = (sandbox: Sandbox, key: string): string => `${stateDirectory(sandbox)}/prepared/${key}`;

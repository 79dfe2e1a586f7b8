import { unwrap } from '../support/errors/result.ts';
import { narrow, type Repository, type Session } from './layout.ts';
import commit from './scripts/commit.sh.ts';
import { runCommands, type SetupCommand } from './setup.ts';
import type { Step } from './step.ts';
import type { Resolved } from './supply.ts';

export type Source = Resolved & { readonly repository: Repository };

/** What becomes of a new session once its repositories are laid out. */
export interface Course {
  /** Whether `work` brings the files, so that none are checked out before. */
  readonly bringsFiles?: boolean;
  work(session: Session): Promise<void>;
  /** Gives the claim on the session up. */
  readonly last: Pick<Step, 'script' | 'args'>;
}

export async function furnishAll(session: Session, sources: readonly Source[]): Promise<void> {
  for (const { furnish, repository } of sources) if (furnish) await unwrap(furnish(narrow(session, repository)));
}

/** Furnishes the checkouts and runs the commands. Absent if there is nothing to do. */
export function plainCourse(
  sources: readonly Source[],
  commands: readonly SetupCommand[],
  signal: AbortSignal | undefined,
): Course | undefined {
  if (commands.length === 0 && !sources.some(({ furnish }) => furnish)) return undefined;
  return {
    async work(session) {
      await furnishAll(session, sources);
      await runCommands(session, commands, signal);
    },
    last: { script: commit },
  };
}

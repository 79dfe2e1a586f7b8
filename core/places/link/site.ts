import { nodeTooOld } from '../../supervisor/confine/availability.ts';
import { namedVariables } from '../../support/caller/variables.ts';
import { attempt, type Fallible, unwrap } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { LauncherOptions } from '../../support/generated/types.ts';
import { jailOptionsOf } from './jail-options.ts';
import { Line } from './line.ts';
import type { Dial } from './remote.ts';
import { FarSupervisor, type Launch } from './supervised/far-supervisor.ts';
import { type Survey, type SurveyOptions, survey } from './survey.ts';

export interface RemoteKind {
  readonly name: string;
  readonly dial: Dial;
}

export type RemoteOptions = Omit<LauncherOptions, 'argv' | 'scriptOnStdin' | 'approvals'>;

/** A machine, as one call of a provider finds it. */
export interface Site {
  readonly line: Line;
  readonly survey: Fallible<Survey>;
  /** Every call of it fails where the survey has found no Node. */
  readonly far: FarSupervisor;
  readonly graceMs: number;
}

function launchFor(name: string, options: RemoteOptions, { node, nodeVersion, env: login }: Survey): Launch {
  if (node === undefined) {
    const { problem, remedy } = nodeTooOld(nodeVersion);
    throw new SandboxError('Unavailable', `Cannot isolate on that machine. ${problem} ${remedy}`);
  }
  const { directory, root, isolate, passEnv } = options;
  const jail = jailOptionsOf(options);
  return { node, settings: { name, login, passed: namedVariables(passEnv), directory, root, isolate, ...jail } };
}

/** Does `work` on a link of its own. What that gives may go on using the site, which dials again when it must. */
export function onSite<T>(
  { name, dial }: RemoteKind,
  options: RemoteOptions & Omit<SurveyOptions, 'loginShell'>,
  work: (site: Site) => Fallible<T>,
): Fallible<T> {
  const { reconnectGraceMs: graceMs = 60_000, signal } = options;
  const line = new Line(dial);
  return attempt(() =>
    line.use(() => {
      const surveyed = attempt(() => survey(line, options));
      const far = new FarSupervisor(
        line,
        unwrap(surveyed).then((found) => launchFor(name, options, found)),
      );
      // The supervisor's channel opens during the survey, which saves its round trips.
      void far.use(() => surveyed, signal);
      return unwrap(work({ line, survey: surveyed, far, graceMs }));
    }, signal),
  );
}

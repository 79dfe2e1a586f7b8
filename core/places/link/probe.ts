import type { Capability } from '../../../spec/capabilities.ts';
import { nodeTooOld } from '../../supervisor/confine/availability.ts';
import { attempt, type Fallible } from '../../support/errors/result.ts';
import type { IsolationProblem } from '../../support/generated/types.ts';
import type { Dial, Remote } from './remote.ts';
import { onSite, type RemoteOptions } from './site.ts';
import type { SurveyOptions } from './survey.ts';

/** What a machine has, for `doctor`. */
export interface Probe {
  /** Such as `Linux x86_64`. */
  readonly system: string;
  /** Its version, also if it is too old to be used. */
  readonly node: string | undefined;
  readonly git: string | undefined;
  /** What its sandboxes lack for want of Node 18 or later. */
  readonly missing: readonly Capability[];
  /** Why it can make no jail. */
  readonly isolation?: IsolationProblem | undefined;
  /** Why its jails serve only programs that use the proxy. */
  readonly redirection?: IsolationProblem | undefined;
  /** Why it cannot enforce limits. */
  readonly limits?: IsolationProblem | undefined;
  /** Why it cannot copy one. */
  readonly copies?: string | undefined;
  /** Why its usual directory cannot hold layers. */
  readonly layers?: IsolationProblem | undefined;
}

function lackedByShell({ connect, listen }: Remote): Capability[] {
  const missing: Capability[] = ['detach', 'watch', 'openFiles', 'terminals'];
  if (connect === undefined) missing.push('ports');
  if (listen === undefined) missing.push('reverseTunnels');
  return missing;
}

/** Looks at a machine, and changes none of its sandboxes. */
export const probe = (
  dial: Dial,
  options: Omit<SurveyOptions, 'askGit'> & Pick<RemoteOptions, 'cgroup'> = {},
): Fallible<Probe> =>
  onSite({ name: 'probe', dial }, { ...options, askGit: true }, ({ line, survey, far }) =>
    survey.andThen(({ system, node, nodeVersion, git }): Fallible<Probe> => {
      const seen = { system, node: nodeVersion, git };
      if (node !== undefined)
        return far
          .repeat((supervisor) => supervisor.checkMachine())
          .map((jails) => ({ ...seen, ...jails, missing: [] }));
      return attempt(() =>
        line.use(async (remote) => ({ ...seen, isolation: nodeTooOld(nodeVersion), missing: lackedByShell(remote) })),
      );
    }),
  );

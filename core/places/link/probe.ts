import type { Capability } from '../../../spec/capabilities.ts';
import { attempt, type Fallible } from '../../support/errors/result.ts';
import { Line } from './line.ts';
import type { Dial, Remote } from './remote.ts';
import { type SurveyOptions, survey } from './survey.ts';

/** What a machine has, for `doctor`. */
export interface Probe {
  /** Such as `Linux x86_64`. */
  readonly system: string;
  /** Its version, also if it is too old to be used. */
  readonly node: string | undefined;
  readonly git: string | undefined;
  /** What its sandboxes lack for want of Node 18 or later. */
  readonly missing: readonly Capability[];
}

function lackedByShell({ connect, listen }: Remote): Capability[] {
  const missing: Capability[] = ['detach', 'watch', 'openFiles', 'terminals'];
  if (connect === undefined) missing.push('ports');
  if (listen === undefined) missing.push('reverseTunnels');
  return missing;
}

/** Looks at a machine, and changes nothing there. */
export function probe(dial: Dial, options: Omit<SurveyOptions, 'askGit'> = {}): Fallible<Probe> {
  const line = new Line(dial);
  return attempt(() =>
    line.use(async (remote) => {
      const { system, node, nodeVersion, git } = await survey(line, { ...options, askGit: true });
      return { system, node: nodeVersion, git, missing: node === undefined ? lackedByShell(remote) : [] };
    }, options.signal),
  );
}

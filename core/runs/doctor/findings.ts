import type { Probe } from '../../places/link/probe.ts';
import type { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { IsolationProblem } from '../../support/generated/types.ts';
import { isAtLeast, oldestGit } from '../../workspace/sources/git-version.ts';

export type Where = 'caller' | 'target';

export interface Finding {
  readonly where: Where;
  readonly name: string;
  /** With `limited`, sandboxes work but can do less. */
  readonly status: 'ok' | 'limited' | 'missing';
  readonly detail: string;
  readonly remedy?: string;
}

/** Looks at one thing, and changes nothing. It does not reject: what goes wrong is a finding. */
export type Check = () => Promise<Finding[]>;

export function gitFinding(where: Where, version: string | undefined): Finding {
  if (version !== undefined && isAtLeast(version, oldestGit)) {
    return { where, name: 'git', status: 'ok', detail: version };
  }
  const detail = `${version ? `${version} is too old` : 'Not found'}, so there are no checkouts or patches.`;
  return { where, name: 'git', status: 'missing', detail, remedy: `Install git ${oldestGit} or later.` };
}

function nodeFinding({ node, missing }: Probe): Finding {
  if (missing.length === 0) return { where: 'target', name: 'node', status: 'ok', detail: node ?? '' };
  const detail = `${node ? `${node} is too old` : 'Not found'}, so calls are slower, a dropped link ends them, and sandboxes lack ${missing.join(', ')}.`;
  const remedy = 'Install Node 18 or later, on the PATH of the account’s login shell.';
  return { where: 'target', name: 'node', status: 'limited', detail, remedy };
}

/** Without `needed`, sandboxes can do without a jail. */
export function isolationFinding(where: Where, found: IsolationProblem | undefined, needed: boolean): Finding {
  if (found === undefined) return { where, name: 'isolation', status: 'ok', detail: 'bubblewrap' };
  const status = needed ? 'missing' : 'limited';
  return { where, name: 'isolation', status, detail: found.problem, remedy: found.remedy };
}

/** For a part that jails can do without. `cost` comes before the problem. */
const optionalPart =
  (name: string, detail: string, cost = '') =>
  (where: Where, found: IsolationProblem | undefined): Finding =>
    found === undefined
      ? { where, name, status: 'ok', detail }
      : { where, name, status: 'limited', detail: `${cost}${found.problem}`, remedy: found.remedy };

export const networkFinding = optionalPart(
  'network',
  'any program, with nftables',
  'Only programs that use the proxy reach a host. ',
);
export const limitsFinding = optionalPart('limits', 'cgroup v2', 'Limits cannot be enforced. ');
export const layersFinding = optionalPart('layers', 'with --storage layered, copies share their dependencies');

export const copiesFinding = (where: Where, remedy: string | undefined): Finding =>
  remedy === undefined
    ? { where, name: 'snapshots', status: 'ok', detail: 'flock and cp' }
    : { where, name: 'snapshots', status: 'limited', detail: 'Sandboxes cannot be copied.', remedy };

export const reachedFindings = (probe: Probe, isolated: boolean): Finding[] => [
  { where: 'target', name: 'connection', status: 'ok', detail: probe.system },
  nodeFinding(probe),
  gitFinding('target', probe.git),
  isolationFinding('target', probe.isolation, isolated),
  ...(probe.isolation
    ? []
    : [
        networkFinding('target', probe.redirection),
        limitsFinding('target', probe.limits),
        copiesFinding('target', probe.copies),
        layersFinding('target', probe.layers),
      ]),
];

/** An error's message says what to do, so it is the remedy. */
export const failedFinding = (where: Where, name: string, { code, message }: SandboxError): Finding => ({
  where,
  name,
  status: 'missing',
  detail: code,
  remedy: message,
});

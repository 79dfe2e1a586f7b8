import { machine, type } from 'node:os';
import type { Probe } from '../../places/link/probe.ts';
import type { Dial } from '../../places/link/remote.ts';
import { checkIsolation } from '../../supervisor/confine/availability.ts';
import { attempt, unwrap } from '../../support/errors/result.ts';
import type { ContainerOptions, KubernetesOptions, Provider, SshOptions } from '../../support/generated/types.ts';
import { gitVersionIn } from '../../workspace/sources/git-version.ts';
import {
  type Check,
  copiesFinding,
  type Finding,
  failedFinding,
  gitFinding,
  isolationFinding,
  layersFinding,
  limitsFinding,
  networkFinding,
  reachedFindings,
  type Where,
} from './findings.ts';

const thisMachine: Check = async () => {
  const { execa } = await import('execa');
  const { stdout = '' } = await execa('git', ['--version'], { reject: false, stdin: 'ignore' });
  return [
    { where: 'caller', name: 'system', status: 'ok', detail: `${type()} ${machine()}` },
    { where: 'caller', name: 'node', status: 'ok', detail: process.versions.node },
    gitFinding('caller', gitVersionIn(stdout)),
  ];
};

/** Whether a jail can be made here. `otherwise` tells how to do without one. */
export const isolationCheck =
  (otherwise: string, cgroup?: string): Check =>
  async () => {
    const found = await checkIsolation();
    if (found) return [isolationFinding('caller', { ...found, remedy: `${found.remedy}\n${otherwise}` }, true)];
    const { checkLimits } = await import('../../supervisor/cgroups/parent.ts');
    const { checkRedirection } = await import('../../supervisor/confine/redirect.ts');
    return [
      isolationFinding('caller', undefined, true),
      networkFinding('caller', await checkRedirection()),
      limitsFinding('caller', checkLimits(cgroup)),
    ];
  };

/** Whether jails can be copied here. */
export const copiesCheck: Check = async () => {
  const { requireCopyTools } = await import('../../supervisor/copies/tools.ts');
  const checked = await attempt(requireCopyTools);
  return [copiesFinding('caller', checked.isErr() ? checked.error.message : undefined)];
};

/** Whether layered storage works where sandboxes are kept. A machine with no jails has its own finding. */
export const layersCheck =
  (directory: string | undefined): Check =>
  async () => {
    if (await checkIsolation()) return [];
    const { checkLayers } = await import('../../supervisor/layers/availability.ts');
    const { storeOf } = await import('../../supervisor/store/driver.ts');
    return [layersFinding('caller', await checkLayers(storeOf({ directory })))];
  };

/** Whether the place where sandboxes are kept can be read. */
export const storeCheck =
  (where: Where, provider: Provider): Check =>
  () =>
    provider.list().match(
      ({ length }): Finding[] => [{ where, name: 'sandboxes', status: 'ok', detail: `${length} kept` }],
      (error) => [failedFinding(where, 'sandboxes', error)],
    );

function remoteCheck(provider: Provider, load: () => Promise<Dial>, cgroup: string | undefined): Check {
  const look = async (): Promise<Probe> => {
    const { probe } = await import('../../places/link/probe.ts');
    return unwrap(probe(await load(), { cgroup }));
  };
  return async () => {
    const seen = await attempt(look);
    if (seen.isErr()) return [failedFinding('target', 'connection', seen.error)];
    const isolated = provider.knownCapabilities.isolation === true;
    const isUsable = !isolated || seen.value.missing.length === 0;
    return [...reachedFindings(seen.value, isolated), ...(isUsable ? await storeCheck('target', provider)() : [])];
  };
}

/** It has a finding only where OpenSSH's client is missing. */
const sshClientCheck: Check = async () => {
  const { execa } = await import('execa');
  if (!(await execa('ssh', ['-V'], { reject: false, stdin: 'ignore' })).failed) return [];
  const detail = 'Not found, so there are no certificates or hardware keys, and only part of the SSH config applies.';
  return [{ where: 'caller', name: 'ssh', status: 'limited', detail, remedy: 'Install OpenSSH’s client.' }];
};

export function sshCheck(provider: Provider, options: SshOptions): Check {
  const load = async (): Promise<Dial> => (await import('../../places/ssh/dial.ts')).sshDial(options);
  return async () => (await Promise.all([sshClientCheck(), remoteCheck(provider, load, options.cgroup)()])).flat();
}

export const coderCheck = (provider: Provider, workspace: string, cgroup?: string): Check =>
  remoteCheck(
    provider,
    async () => (await import('../../places/coder/reach.ts')).runningWorkspaceDial(workspace),
    cgroup,
  );

export const containerCheck =
  ({ engine, image }: ContainerOptions): Check =>
  async () =>
    (await import('./container.ts')).containerFindings(engine, image);

export const kubernetesCheck =
  (provider: Provider, options: KubernetesOptions): Check =>
  async () =>
    (await import('./kubernetes.ts')).kubernetesFindings(provider, options);

/** What this machine has, and then what a provider's own checks find. */
export const diagnose = async (checks: readonly Check[]): Promise<Finding[]> =>
  (await Promise.all([thisMachine, ...checks].map((check) => check()))).flat();

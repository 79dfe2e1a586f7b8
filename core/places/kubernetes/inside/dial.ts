import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import { linkOver } from '../../launcher/dial.ts';
import { childRun } from '../../launcher/run.ts';
import type { Dial } from '../../link/remote.ts';
import type { Cluster } from '../cluster/cluster.ts';
import type { Pod } from '../cluster/objects.ts';
import { containerName } from '../manifests/names.ts';
import { whyEnded } from '../trouble/ended.ts';
import { refusal } from '../trouble/refusal.ts';
import enter from './enter.sh.ts';

/** A link to this very pod. Once that has ended, each script fails with the reason, and none is tried again. */
export function podDial(cluster: Cluster, { metadata: { name, uid } }: Pod): Dial {
  const exec = ['exec', '-i', name, `--container=${containerName}`, '--', '/bin/sh', '-c', enter, 'sandbay', uid];

  async function explain(said: string, signal: AbortSignal): Promise<SandboxError | undefined> {
    const { pod, claim } = await cluster.look(name, signal);
    const ending = whyEnded(pod?.metadata.uid === uid ? pod : undefined);
    if (ending) {
      const remedy = claim && !claim.metadata.deletionTimestamp ? ' Resume the sandbox to go on with its files.' : '';
      const details = { reason: ending.reason };
      return new SandboxError('ConnectionLost', ending.message + remedy, { retryable: false, details });
    }
    // An API server that has just started forbids everything, so this counts only if it does so again.
    if (!/forbidden/i.test(said)) return undefined;
    const again = await cluster.kubectl.ask([...exec, 'true'], { signal }).then(undefined, (error) => error);
    return SandboxError.isInstance(again) && again.code === 'PermissionDenied' ? refusal(said) : undefined;
  }

  return async () =>
    linkOver({
      name: 'kubectl exec',
      // Arguments travel in a URL, which has a limit and lands in the cluster's audit log.
      scriptOnStdin: true,
      deafRemedy: 'Upgrade it.',
      start: (argv) => childRun(cluster.kubectl.start([...exec, ...argv]), 'set the option `kubectl`'),
      explain,
    });
}

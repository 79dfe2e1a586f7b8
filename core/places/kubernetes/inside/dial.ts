import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import { linkOver } from '../../launcher/dial.ts';
import { childRun, type Run } from '../../launcher/run.ts';
import type { Dial } from '../../link/remote.ts';
import type { Cluster } from '../cluster/cluster.ts';
import type { Pod, Sighting } from '../cluster/objects.ts';
import { containerName } from '../manifests/names.ts';
import { type Ending, whyEnded } from '../trouble/ended.ts';
import { refusal } from '../trouble/refusal.ts';
import enter from './enter.sh.ts';

/** The exit code of a script that SIGKILL has ended. */
const killed = 137;

/** A link to this very pod. Once that has ended, each script fails with the reason, and none is tried again. */
export function podDial(cluster: Cluster, { metadata: { name, uid } }: Pod, isEphemeral: boolean): Dial {
  const exec = ['exec', '-i', name, `--container=${containerName}`, '--', '/bin/sh', '-c', enter, 'sandbay', uid];

  const endingIn = ({ pod }: Sighting): Ending | undefined => whyEnded(pod?.metadata.uid === uid ? pod : undefined);
  /** An evicted pod's object has the reason, and goes about a second after its processes. So that is read at once. */
  let atKill: Promise<Ending | undefined> | undefined;

  async function start(argv: readonly string[]): Promise<Run> {
    const run = await childRun(cluster.kubectl.start([...exec, ...argv]), 'set the option `kubectl`');
    const onExit = (code: number): void => {
      if (code === killed)
        atKill ??= cluster
          .look(name)
          .then(endingIn, () => undefined)
          .then((ending) => {
            if (!ending) atKill = undefined;
            return ending;
          });
    };
    run.exit.then(onExit, () => {});
    return run;
  }

  async function explain(said: string, signal: AbortSignal): Promise<SandboxError | undefined> {
    const seen = await cluster.look(name, signal);
    const [{ claim }, ending] = [seen, (await atKill) ?? endingIn(seen)];
    if (ending && isEphemeral) {
      const message = `${ending.message} Its volume was ephemeral, so its files are gone.`;
      const details = { reason: ending.reason, files: 'lost' };
      return new SandboxError('ConnectionLost', message, { retryable: false, details });
    }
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
      start,
      explain,
    });
}

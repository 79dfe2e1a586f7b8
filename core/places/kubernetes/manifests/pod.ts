import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { KubernetesOptions, PodVolume, ResourceLimits } from '../../../support/generated/types.ts';
import { type Fields, firstLoss, isFields, merge } from './merge.ts';
import { containerName, type Identity, metadataOf, nameOf, volumePath } from './names.ts';
import { resourcesOf } from './resources.ts';
import { securityOf } from './security.ts';

export type PodSettings = Pick<KubernetesOptions, 'volume' | 'user' | 'runtimeClassName' | 'podTemplate' | 'isolate'>;

export interface WantedPod extends Identity {
  readonly image: string;
  readonly command: readonly string[];
  readonly limits?: ResourceLimits | undefined;
  /** It owns the pod, so the cluster collects a pod that was made while its claim was deleted. */
  readonly claim?: { readonly name: string; readonly uid: string } | undefined;
}

const volumeName = 'sandbay';

const invalid = (field: string, message: string): SandboxError =>
  new SandboxError('InvalidInput', message, { details: { field } });

function volumeOf(id: string, { ephemeral, storageClass, sizeMb }: PodVolume = {}): Fields {
  if (!ephemeral) return { persistentVolumeClaim: { claimName: nameOf(id), readOnly: undefined }, emptyDir: undefined };
  if (storageClass === undefined) return { emptyDir: { ...(sizeMb && { sizeLimit: `${sizeMb}Mi` }) } };
  throw invalid('volume.storageClass', 'An ephemeral volume is on the node’s disk, so it has no `storageClass`.');
}

/** What Sandbay cannot work without. A field that is `undefined` has to stay out. */
function needs(wanted: WantedPod, { volume, runtimeClassName }: PodSettings): Fields {
  const { id, image, command, claim } = wanted;
  const mount = { readOnly: undefined, subPath: undefined, subPathExpr: undefined };
  const container = {
    name: containerName,
    image,
    // Kubernetes expands `$(NAME)`, and reads `$$` as `$`.
    command: command.map((word) => word.replaceAll('$', () => '$$')),
    args: undefined,
    env: [{ name: 'SANDBAY_POD', value: undefined, valueFrom: { fieldRef: { fieldPath: 'metadata.uid' } } }],
    volumeMounts: [{ name: volumeName, mountPath: volumePath, ...mount }],
  };
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: {
      ...metadataOf(wanted),
      ...(claim && {
        ownerReferences: [{ apiVersion: 'v1', kind: 'PersistentVolumeClaim', name: claim.name, uid: claim.uid }],
      }),
    },
    spec: {
      // A pod that has ended keeps the reason, and holds nothing on its node.
      restartPolicy: 'Never',
      // Every process that the container sees counts as the sandbox's.
      shareProcessNamespace: undefined,
      hostPID: undefined,
      ...(runtimeClassName && { runtimeClassName }),
      containers: [container],
      volumes: [{ name: volumeName, ...volumeOf(id, volume) }],
    },
  };
}

const defaults = {
  // With 0 the name would be free again while the old pod still writes to the volume.
  terminationGracePeriodSeconds: 1,
  // The image's own directory may be closed to our user. The policy puts a failed start's words in the pod's status.
  containers: [{ name: containerName, workingDir: '/', terminationMessagePolicy: 'FallbackToLogsOnError' }],
};

function checkTemplate(needed: Fields, pod: Fields): void {
  const lost = firstLoss(needed, pod)?.join('.');
  if (lost)
    throw invalid(`podTemplate.${lost}`, `\`podTemplate\` changes \`${lost}\`, which Sandbay sets. Leave it out.`);
  const containers = isFields(pod.spec) && Array.isArray(pod.spec.containers) ? pod.spec.containers : [];
  if (containers.every((container: unknown) => isFields(container) && container.image)) return;
  const message = `A container in \`podTemplate\` has no image. To add to Sandbay’s own, name it "${containerName}".`;
  throw invalid('podTemplate.spec.containers', message);
}

/** Throws `Unsupported` or `InvalidInput`. The sandbox's variables and secrets travel over the link, never in here. */
export function podManifest(wanted: WantedPod, settings: PodSettings): Fields {
  const needed = needs(wanted, settings);
  const resources = resourcesOf(wanted.limits, settings.isolate);
  const ours = [defaults, securityOf(containerName, settings)].reduce((pod, spec) => merge(pod, { spec }), needed);
  const pod = merge(ours, { ...settings.podTemplate });
  checkTemplate(needed, pod);
  // The template's resources are for all sandboxes, and the limits of one beat them.
  return merge(pod, { spec: { containers: [{ name: containerName, resources }] } });
}

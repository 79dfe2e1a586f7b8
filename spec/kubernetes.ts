import Type from 'typebox';
import { approvalFields } from './approvals.ts';
import { ImageName } from './container.ts';
import { SandboxRecord } from './provider.ts';
import { isolateFields, remoteFields } from './remote.ts';
import { type Constructor, callback, field, named, optional, secret, shape } from './schema.ts';
import { Line, Path, Timeout } from './values.ts';

const NamespaceName = Type.String({
  pattern: '^[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?$',
  expected: '1 to 63 lower-case letters, digits and "-", starting and ending with a letter or digit',
});

const ClassName = Type.String({
  pattern: '^[a-z0-9](?:[a-z0-9.-]{0,251}[a-z0-9])?$',
  expected: 'a name of lower-case letters, digits, "-" and "."',
});

const Strings = Type.Record(Type.String(), Type.String());

const PodVolume = named(
  'PodVolume',
  'Where a pod keeps its sandbox’s files.',
  shape({
    storageClass: optional(ClassName, 'The class of its claim. Default: the cluster’s default class.'),
    sizeMb: optional(
      Type.Integer({ minimum: 1, maximum: 2 ** 40 }),
      'Its size in MiB. Default: 10,240 for a claim, and no limit for an ephemeral volume. A pod that outgrows an ephemeral one is evicted.',
    ),
    ephemeral: optional(
      Type.Boolean(),
      'Uses the node’s disk in place of a claim. The pod starts sooner, and its files go with it. Default: false.',
    ),
  }),
);

const PodTemplate = named(
  'PodTemplate',
  'Your part of each pod. Objects are merged, lists are added to, and `null` removes a field. Items of one `name` are merged, and mounts of one `mountPath`. Sandbay’s container is named `sandbox`. A change to what Sandbay needs, such as that container’s command or volume, is `InvalidInput`. It is stored in the cluster in the clear.',
  shape({
    metadata: optional(
      shape({ labels: optional(Strings, 'More labels.'), annotations: optional(Strings, 'More annotations.') }),
      'The pod’s `labels` and `annotations`.',
    ),
    spec: optional(
      secret(Type.Record(Type.String(), Type.Unknown())),
      'Any fields of a pod’s `spec`, such as `nodeSelector`, `tolerations` or `imagePullSecrets`.',
    ),
  }),
);

/** What shapes a sandbox's pods, beside its image and limits. */
const podFields = {
  volume: optional(PodVolume, 'Default: a claim of 10 GiB in the default storage class.'),
  user: optional(
    Type.Union([Type.Integer({ minimum: 0, maximum: 2 ** 31 - 1 }), Type.Literal('image')]),
    'The id of the user and group that run commands. With 0, for an image that needs root, the pod passes the `baseline` standard and not `restricted`. `image` takes the image’s own user, which must be a number other than 0. Default: 1000.',
  ),
  runtimeClassName: optional(ClassName, 'The pod’s RuntimeClass, such as one for gVisor or Kata.'),
  podTemplate: optional(PodTemplate, 'Is merged into each pod.'),
  isolate: optional(
    isolateFields.isolate,
    'Builds a jail inside each pod, so that network policies and secrets work. The image needs bubblewrap and Node 22.12 or later. The options of a jail need it, and their paths are the image’s. `cgroup`, layered `storage` and `maxTemplateBytes` are `Unsupported`.',
  ),
};

export const PodRecord = named(
  'PodRecord',
  'The annotation `sandbay/record` of a sandbox’s claim, or of its pod if the volume is ephemeral.',
  shape({
    format: field(Type.Literal(1), 'The version of this format.'),
    sandbox: SandboxRecord,
    image: field(ImageName, 'The image of each of its pods.'),
    pod: field(shape(podFields), 'What else shapes them.'),
    usedAt: optional(Type.String(), 'When a caller last noted a use, in ISO 8601.'),
    removers: optional(Type.Array(Line), 'The claims on its removal that no use has cancelled.'),
    stopped: optional(Type.Boolean(), 'Whether it was stopped, where its pod stays for an ephemeral volume.'),
  }),
);

export const kubernetesConstructors: Record<string, Constructor> = {
  kubernetes: {
    description: 'Sandboxes as pods of a Kubernetes cluster, each with a volume claim. It needs `kubectl`.',
    options: named(
      'KubernetesOptions',
      'The options of `kubernetes`.',
      shape({
        image: optional(
          ImageName,
          'What new sandboxes start from, such as `node:24`. Without it, the provider only finds sandboxes that exist.',
        ),
        namespace: optional(NamespaceName, 'It must exist. Default: the context’s.'),
        context: optional(
          Line,
          'A context of the kubeconfig. Default: the current one. A provider stays with the context and namespace that first answer it.',
        ),
        kubeconfig: optional(Path, 'Default: what `kubectl` finds by itself, such as `KUBECONFIG` or a pod’s account.'),
        kubectl: optional(Path, 'The program. Default: `kubectl` on PATH.'),
        ...isolateFields,
        ...podFields,
        readyTimeoutMs: optional(
          Timeout,
          'How long a pod may take to start, with a new node, its volume and its image. What cannot get better fails sooner, and a cluster that hangs gets up to 15 seconds more. Default: 600,000, but 45,000 for a pod that no node takes and no autoscaler answers for.',
        ),
        onWait: optional(
          callback('(wait: { id: string; reason: string }) => void'),
          'Gets the cluster’s reason, without control codes, whenever a pod waits for something new, such as a node or its image.',
        ),
        reconnectGraceMs: remoteFields.reconnectGraceMs,
        ...approvalFields,
      }),
    ),
  },
};

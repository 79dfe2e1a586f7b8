import type { KubernetesOptions } from '../../../support/generated/types.ts';
import { type Fields, merge } from './merge.ts';

const defaultUser = 1000;

/**
 * What a jail needs of its pod. The runtime's seccomp profile forbids new namespaces, and its AppArmor profile mounts.
 * The jail's own /proc needs one that is unmasked, which Kubernetes grants only to a pod in a user namespace.
 */
const forJail = (container: string): Fields => ({
  hostUsers: false,
  securityContext: { seccompProfile: { type: 'Unconfined' }, appArmorProfile: { type: 'Unconfined' } },
  containers: [{ name: container, securityContext: { procMount: 'Unmasked' } }],
});

/** The safe defaults of a pod's `spec`, which a template may change. But for root and a jail, they pass `restricted`. */
export function securityOf(
  container: string,
  { user = defaultUser, isolate }: Pick<KubernetesOptions, 'user' | 'isolate'>,
): Fields {
  const isRoot = user === 0;
  const id = user === 'image' ? undefined : user;
  const safe = {
    automountServiceAccountToken: false,
    // These variables would name every service of the namespace.
    enableServiceLinks: false,
    securityContext: {
      runAsNonRoot: !isRoot,
      runAsUser: id,
      runAsGroup: id,
      seccompProfile: { type: 'RuntimeDefault' },
      // A new disk is root's. The other policy would change the mode of every file at each start.
      ...(!isRoot && { fsGroup: id ?? defaultUser, fsGroupChangePolicy: 'OnRootMismatch' }),
    },
    containers: [
      {
        name: container,
        // Package managers need root's usual powers over files and users.
        securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [isRoot ? 'NET_RAW' : 'ALL'] } },
      },
    ],
  };
  return isolate ? merge(safe, forJail(container)) : safe;
}

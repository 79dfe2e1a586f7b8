import type { KubernetesOptions } from '../../../support/generated/types.ts';
import type { Fields } from './merge.ts';

const defaultUser = 1000;

/** The safe defaults of a pod's `spec`, which a template may change. But for root, they pass `restricted`. */
export function securityOf(container: string, { user = defaultUser }: Pick<KubernetesOptions, 'user'>): Fields {
  const isRoot = user === 0;
  const id = user === 'image' ? undefined : user;
  return {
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
}

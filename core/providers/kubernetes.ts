import { jailCapabilities, plainCapabilities, providerHandle } from '../sandbox/provider.ts';
import { kubernetesOptions } from '../support/generated/checks.ts';
import type { KubernetesOptions, Provider } from '../support/generated/types.ts';

/** Sandboxes as pods of a Kubernetes cluster, each with a volume claim. It needs `kubectl`. */
export function kubernetes(options: KubernetesOptions = {}): Provider {
  const seat = {};
  return providerHandle(
    'kubernetes',
    kubernetesOptions,
    options,
    async () => (await import('../places/kubernetes/driver.ts')).kubernetesDriver(options, seat),
    {
      ...(options?.isolate ? jailCapabilities({}) : plainCapabilities),
      isolation: true,
      limits: true,
      snapshots: false,
    },
  );
}

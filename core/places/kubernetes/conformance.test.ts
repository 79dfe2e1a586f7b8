import { describe } from 'vitest';
import { shellAlone, unconfined } from '../../../conformance/fixtures/capabilities.ts';
import { describeConformance } from '../../../conformance/index.ts';
import { images } from '../../../scripts/fixtures/cluster/bed.ts';
import { useCluster } from '../../../scripts/fixtures/cluster/use.ts';
import { thorough } from '../../../scripts/fixtures/thorough.ts';
import { kubernetes } from '../../index.ts';
import { faultsOn } from './fixtures/faults.ts';

const bed = useCluster();

/** What the cluster bears on: its bytes, its endings and its walls. The rest tests the host behind it. */
const clusterCases = ['env.no-leak', 'spawn.exact-bytes', 'lifecycle.stop-during-exec', 'ports.bytes'];

const pod = { isolation: true, limits: true };

const knownFailures = {
  'limits.memory': 'The test cluster enforces no limit. On cgroup v2, a real one ends the whole pod.',
  'limits.processes': 'Kubernetes cannot limit the processes of one pod, so that is Unsupported.',
};

describe('in a pod', () =>
  describeConformance({
    provider: kubernetes({ image: images.full }),
    capabilities: { ...unconfined, ...pod, terminals: true },
    faults: faultsOn(bed, images.full),
    ...(thorough ? { knownFailures } : { filter: clusterCases }),
    timeoutMs: 180_000,
  }));

describe('on an ephemeral volume', { tags: 'thorough' }, () =>
  describeConformance({
    provider: kubernetes({ image: images.full, volume: { ephemeral: true } }),
    capabilities: { ...unconfined, ...pod, terminals: true },
    filter: ['lifecycle', 'labels', 'prune', 'usage'],
    timeoutMs: 180_000,
  }),
);

describe('in an image without Node', { tags: 'thorough' }, () =>
  describeConformance({
    provider: kubernetes({ image: images.noNode }),
    capabilities: { ...shellAlone, ...pod },
    filter: ['lifecycle', 'idle', 'prune', 'env.no-leak', 'exec.result', 'kill.tree', 'files.exact-bytes'],
    timeoutMs: 180_000,
  }),
);

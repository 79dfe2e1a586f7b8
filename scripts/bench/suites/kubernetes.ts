import { cp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { images, joinCluster, whyNoCluster } from '../../fixtures/cluster/bed.ts';
import { makeNamespace } from '../../fixtures/cluster/namespace.ts';
import type { Benchmark, Figures } from '../benchmark.ts';
import { program, runWithPrograms } from '../node.ts';
import { interleave, timed } from '../sample.js';

type Run = (file: string, ...args: string[]) => Promise<string>;

async function inCluster(scratch: string, measure: (run: Run) => Promise<Figures>): Promise<Figures> {
  const cluster = await joinCluster();
  try {
    const { bin, kubeconfig, remove } = await makeNamespace(cluster);
    await cp(kubeconfig, join(scratch, '.kube/config'));
    return await measure((file, ...args) => runWithPrograms(bin, scratch, file, ...args)).finally(remove);
  } finally {
    await cluster.leave();
  }
}

/** The least that the `restricted` standard admits, with a volume that its user can write. */
const barePodAndClaim = [
  {
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: { name: 'floor' },
    spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
  },
  {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'floor' },
    spec: {
      automountServiceAccountToken: false,
      securityContext: {
        runAsNonRoot: true,
        runAsUser: 1000,
        fsGroup: 1000,
        seccompProfile: { type: 'RuntimeDefault' },
      },
      volumes: [{ name: 'files', persistentVolumeClaim: { claimName: 'floor' } }],
      containers: [
        {
          name: 'floor',
          image: images.full,
          command: ['sh', '-c', 'trap exit TERM; sleep infinity & wait'],
          volumeMounts: [{ name: 'files', mountPath: '/files' }],
          securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } },
        },
      ],
    },
  },
];

export const benchmarks: Benchmark[] = [
  {
    name: 'kubernetes/exec',
    skip: whyNoCluster,
    async run(scratch) {
      const figures = await inCluster(scratch, async (run) =>
        JSON.parse(await run(process.execPath, program('kubernetes-exec'), images.full)),
      );
      const name = 'Kubernetes: run `true`';
      return [{ name, floorName: 'one `kubectl exec` each', unit: 'ms', target: { timesFaster: 10 }, ...figures }];
    },
  },
  {
    name: 'kubernetes/create',
    skip: whyNoCluster,
    async run(scratch) {
      const manifests = join(scratch, 'floor.json');
      await writeFile(manifests, JSON.stringify({ apiVersion: 'v1', kind: 'List', items: barePodAndClaim }));
      const figures = await inCluster(scratch, (run) =>
        interleave(11, {
          ours: async () => Number(await run(process.execPath, program('create'), 'kubernetes', images.full)),
          floor: async () => {
            const ready = await timed(async () => {
              await run('kubectl-admin', 'create', '--validate=false', '--filename', manifests);
              await run('kubectl-admin', 'wait', '--for=condition=Ready', 'pod/floor');
            });
            await run('kubectl-admin', 'delete', '--filename', manifests);
            return ready;
          },
        }),
      );
      const [name, floorName] = ['Kubernetes: create to first result', 'a bare pod with a claim becomes ready'];
      return [{ name, floorName, unit: 'ms', target: { growsAtMost: 1000 }, ...figures }];
    },
  },
];

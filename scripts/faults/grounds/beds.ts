import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { joinCluster } from '../../fixtures/cluster/bed.ts';
import { makeNamespace } from '../../fixtures/cluster/namespace.ts';
import { startBed } from '../../fixtures/podman/bed.ts';
import { output, running } from '../processes.ts';
import { ids } from '../workload.ts';
import type { Ground } from './ground.ts';
import { idsInStore, namesIn, recordInStore } from './machine.ts';

// A bed starts inside the worker's namespaces. So it is the worker's alone, and so is each process of its containers.

const nowhere = '/tmp/nowhere';
const wordsOf = (text: string): string[] => text.split(/\s+/).filter(Boolean);

/** Leads the worker and its callers to the bed, and gives the root of the bed's disk. */
function enter(env: Record<string, string | undefined>): string {
  for (const [name, value] of Object.entries(env)) if (value) process.env[name] = value;
  return `/proc/${running().find(({ argv }) => argv[0] === 'unshare')?.pid}/root`;
}

export async function startPodman(): Promise<Ground> {
  const disk = enter((await startBed()).env);
  // The bed starts it just after it is ready, and it must not pass for a sandbox's process.
  while (!running().some(({ argv }) => String(argv) === 'cat')) await sleep(10);
  const podman = (...args: string[]): string => output('podman', ...args);
  const containerOf = (id: string): string => podman('ps', '-aq', `--filter=label=sandbay.id=${id}`);
  const roots = new Map<string, string>();
  return {
    rootOf(id) {
      const container = roots.has(id) ? '' : containerOf(id);
      if (container) roots.set(id, join(disk, podman('mount', container), 'sandbay/workspace'));
      return roots.get(id) ?? nowhere;
    },
    recordOf: (id) => [recordInStore(id)].find((record) => record?.prepared),
    git: (...args) =>
      podman('exec', containerOf(ids.sandbox), 'git', '-C', `/sandbay/workspace/${ids.session}`, ...args),
    holdings: () => [
      ...idsInStore(),
      ...wordsOf(podman('ps', '-aq')),
      ...wordsOf(podman('images', '-aq', '--filter=label=sandbay.copy')),
    ],
    clear(isSpoiled) {
      roots.clear();
      if (!isSpoiled) return;
      podman('rm', '--all', '--force');
      podman('image', 'prune', '--all', '--force', '--filter=label=sandbay.copy');
    },
  };
}

export async function startCluster(): Promise<Ground> {
  const cluster = await joinCluster({ isPrivate: true });
  const volumes = join(enter((await makeNamespace(cluster)).env), 'var/lib/volumes');
  const kubectl = (...args: string[]): string => output('kubectl-admin', ...args);
  const inVolume = (id: string): string => `sandboxes/${id}/workspace`;
  /** A claim that is being deleted holds no sandbox. */
  const claimOf = (id: string): { uid: string; name: string; annotations: Record<string, string> } | undefined => {
    const [claim] = JSON.parse(kubectl('get', 'pvc', `--selector=sandbay/id=${id}`, '--output=json')).items;
    return claim?.metadata.deletionTimestamp ? undefined : claim?.metadata;
  };
  return {
    rootOf: (id) =>
      namesIn(volumes)
        .map((volume) => join(volumes, volume, inVolume(id)))
        .find(existsSync) ?? nowhere,
    recordOf: (id) =>
      [JSON.parse(claimOf(id)?.annotations['sandbay/record'] ?? '{}').sandbox].find((record) => record?.prepared),
    git(...args) {
      const checkout = join('/sandbay', inVolume(ids.sandbox), ids.session);
      return kubectl('exec', claimOf(ids.sandbox)?.name ?? '', '--', 'git', '-C', checkout, ...args);
    },
    holdings: () => [...wordsOf(kubectl('get', 'pvc,pods', '--output=name')), ...namesIn(volumes)],
    clear: (isSpoiled) => void (isSpoiled && kubectl('delete', 'pvc,pods', '--all')),
    end: cluster.leave,
  };
}

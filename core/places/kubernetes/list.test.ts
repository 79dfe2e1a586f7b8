import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { images } from '../../../scripts/fixtures/cluster/bed.ts';
import { useCluster } from '../../../scripts/fixtures/cluster/use.ts';
import { onlyIfThorough } from '../../../scripts/fixtures/thorough.ts';
import { kubernetes, unwrap } from '../../index.ts';
import { newId, watchedKubectl } from './fixtures/pods.ts';
import { claimManifest } from './manifests/claim.ts';
import { annotationsOf } from './record.ts';

const bed = useCluster();

/** The claim of a stopped sandbox. */
function claimWith(labels, { usedAt, ...more } = {}) {
  const birth = { id: newId(), nonce: crypto.randomUUID(), createdAt: new Date().toISOString() };
  const sandbox = {
    format: 1,
    provider: 'kubernetes',
    ...birth,
    labels,
    ports: [],
    envNames: [],
    prepared: true,
    ...more,
  };
  return claimManifest({
    ...sandbox,
    annotations: annotationsOf({ format: 1, sandbox, usedAt, image: images.full, pod: {} }),
  });
}

/** At that verbosity kubectl notes each request that it sends. */
async function listing(labels) {
  const { path } = watchedKubectl(onTestFinished, 'set -- -v=6 "$@"; exec 2>>"$0.requests"');
  const listed = await unwrap(kubernetes({ kubectl: path }).list({ labels }));
  const requests = readFileSync(`${path}.requests`, 'utf8').match(
    /(?<=verb="\w+" url="[^"]*\/namespaces\/[^/]+\/)[^?"]+/g,
  );
  return { statuses: listed.map(({ status }) => status), requests };
}

// Left to itself, kubectl asks for 500 at a time.
test.for([1, 10, 501])('`list` makes two requests for %i sandboxes', async (count, { skip }) => {
  if (count > 10) skip(...onlyIfThorough);
  const labels = { among: String(count) };
  await bed.namespace.apply(...Array.from({ length: count }, () => claimWith(labels)));
  expect(await listing(labels)).toEqual({
    statuses: Array(count).fill('stopped'),
    requests: ['persistentvolumeclaims', 'pods'],
  });
});

test('`prune` asks nothing more about old sandboxes that are kept or were used lately', async () => {
  const [labels, createdAt] = [{ among: 'old' }, '2020-01-01T00:00:00.000Z'];
  await bed.namespace.apply(
    claimWith(labels, { createdAt, kept: true }),
    claimWith(labels, { createdAt, usedAt: new Date().toISOString() }),
  );
  const { path, calls } = watchedKubectl(onTestFinished);
  const entries = await unwrap(kubernetes({ kubectl: path }).prune({ olderThanMs: 3_600_000, labels }));
  expect(entries).toMatchObject([{ outcome: 'kept' }]);
  expect(calls()).toEqual([expect.stringContaining('config view'), expect.stringContaining('--selector')]);
});

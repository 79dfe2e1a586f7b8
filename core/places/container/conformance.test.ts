import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeEach, describe } from 'vitest';
import { describeConformance } from '../../../conformance/index.ts';
import { images, whyNoDocker } from '../../../scripts/fixtures/podman/bed.ts';
import { usePodman } from '../../../scripts/fixtures/podman/use.ts';
import { thorough } from '../../../scripts/fixtures/thorough.ts';
import { container } from '../../index.ts';

const scratch = mkdtempSync(join(tmpdir(), 'sandbay-container-'));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));
usePodman();

/** What the engine bears on: its bytes, its endings, its images and its walls. The rest tests the host behind it. */
const engineCases = [
  ...['env.no-leak', 'env.secrecy', 'exec.result', 'spawn.exact-bytes'],
  ...['lifecycle.stop-during-exec', 'detached.outlives-caller', 'ports.bytes'],
  ...['isolation.sockets', 'snapshots.fork', 'limits.unsupported'],
  'network.detached',
];

const on = (engine: 'docker' | 'podman', image: string, name: string, filter?: string[]): Promise<void> =>
  describeConformance({
    provider: container({ engine, image, directory: join(scratch, name) }),
    filter,
    timeoutMs: 180_000,
  });

describe('on Podman', () => on('podman', images.full, 'podman', thorough ? undefined : engineCases));

describe('through Docker’s client', { tags: 'thorough' }, () => {
  beforeEach(({ skip }) => skip(whyNoDocker !== undefined, whyNoDocker));
  return on('docker', images.full, 'docker');
});

describe('in an image without Node', { tags: 'thorough' }, () =>
  on('podman', images.noNode, 'shell', [
    ...['capabilities', 'lifecycle', 'env', 'idle', 'prune', 'snapshots', 'usage'],
    ...['exec.result', 'exec.background', 'kill.tree', 'files.exact-bytes', 'workspace.patch'],
  ]),
);

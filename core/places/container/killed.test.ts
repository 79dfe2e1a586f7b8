import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test, vi } from 'vitest';
import { images } from '../../../scripts/fixtures/podman/bed.ts';
import { usePodman } from '../../../scripts/fixtures/podman/use.ts';
import { unwrap } from '../../index.ts';
import { holdings, scratchContainers } from './fixtures/yard.ts';

usePodman();

const caller = join(import.meta.dirname, 'fixtures/doomed-caller.mjs');
const library = join(import.meta.dirname, '../../../dist/index.js');

async function killAtEachStep(what: string, leastSteps: number): Promise<void> {
  const { provider, directory } = scratchContainers();
  let step = 1;
  for (; ; step += 1) {
    const args = [caller, library, directory, images.full, what, `${step}`];
    const { signal, exitCode, stderr } = await execa(process.execPath, args, { reject: false });
    if (signal === 'SIGKILL') continue;
    expect(exitCode, stderr).toBe(0);
    break;
  }
  expect(step).toBeGreaterThan(leastSteps);
  // A container runs for some seconds after its caller has gone, and `prune` leaves it until then.
  await vi.waitFor(
    async () => {
      await unwrap(provider.prune({ olderThanMs: 0 }));
      await unwrap(provider.pruneSnapshots({ unusedForMs: 0 }));
      expect(await unwrap(provider.list())).toEqual([]);
      expect(await holdings()).toEqual([]);
    },
    { timeout: 200_000, interval: 6000 },
  );
  const files = readdirSync(directory, { recursive: true, encoding: 'utf8' });
  expect(files.filter((path) => path.endsWith('.json'))).toEqual([]);
}

const timeout = 600_000;

test('a caller killed at any step of `create` leaves nothing that `prune` cannot clear', { timeout }, () =>
  killAtEachStep('plain', 4),
);

test('nor does one that prepares a template', { timeout, tags: 'thorough' }, () => killAtEachStep('template', 16));

test('nor does one that takes a snapshot and a fork', { timeout, tags: 'thorough' }, () =>
  killAtEachStep('copies', 16),
);

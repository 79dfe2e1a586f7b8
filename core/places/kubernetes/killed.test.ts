import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test, vi } from 'vitest';
import { images } from '../../../scripts/fixtures/cluster/bed.ts';
import { useCluster } from '../../../scripts/fixtures/cluster/use.ts';
import { kubernetes, unwrap } from '../../index.ts';

const bed = useCluster();

const caller = join(import.meta.dirname, 'fixtures/doomed-caller.mjs');
const library = join(import.meta.dirname, '../../../dist/index.js');

const slow = { timeout: 600_000, tags: 'thorough' };

test(
  'a caller killed at any step of `create` or `destroy` leaves nothing that `prune` cannot clear',
  slow,
  async () => {
    let step = 1;
    for (; ; step += 1) {
      const args = [caller, library, images.full, `${step}`];
      const { signal, exitCode, stderr } = await execa(process.execPath, args, { reject: false });
      if (signal === 'SIGKILL') continue;
      expect(exitCode, stderr).toBe(0);
      break;
    }
    expect(step).toBeGreaterThan(10);
    // A removal that was cut short is finished once it is a minute old.
    await vi.waitFor(
      async () => {
        await unwrap(kubernetes().prune({ olderThanMs: 0 }));
        expect(await bed.namespace.admin('get', 'pvc,pods', '-o', 'name')).toBe('');
      },
      { timeout: 200_000, interval: 6000 },
    );
  },
);

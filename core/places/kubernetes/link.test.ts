import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, onTestFinished } from 'vitest';
import { images } from '../../../scripts/fixtures/cluster/bed.ts';
import { useCluster } from '../../../scripts/fixtures/cluster/use.ts';
import { thorough } from '../../../scripts/fixtures/thorough.ts';
import { kubernetes } from '../../providers/kubernetes.ts';
import { unwrap } from '../../support/errors/result.ts';
import { countsThrough } from '../launcher/fixtures/counting.ts';

describe.runIf(thorough)('a link through the API server, in `npm run test:all`', { timeout: 180_000 }, () => {
  const bed = useCluster({ isPrivate: true });

  /** A sandbox, and the `kubectl` processes that it has running. */
  async function watched(input = {}) {
    const [kubectl, pids] = ['noting-kubectl', 'pids'].map((name) => `${bed.namespace.bin}/${name}`);
    writeFileSync(pids, '');
    writeFileSync(kubectl, `#!/bin/sh\necho $$ >>'${pids}'\nexec kubectl "$@"\n`, { mode: 0o755 });
    const provider = kubernetes({ image: images.full, kubectl });
    const sandbox = await unwrap(provider.create(input));
    onTestFinished(() => unwrap(provider.destroy({ id: sandbox.id })));
    const started = () => readFileSync(pids, 'utf8').trim().split('\n').map(Number);
    return { sandbox, running: () => started().filter((pid) => existsSync(`/proc/${pid}`)) };
  }

  const callOnce = async (sandbox) =>
    expect((await unwrap(sandbox.exec({ command: 'echo call >>calls; cat calls' }))).stdout).toBe('call\n');

  it('survives an API server that is away for half a minute', async () => {
    const { sandbox } = await watched();
    const callMeanwhile = () => sleep(2000).then(() => callOnce(sandbox));
    await countsThrough(sandbox, () => Promise.all([bed.cluster.restartApiServer(30_000), callMeanwhile()]));
  });

  it('reconnects when it goes silent, and then leaves nothing that keeps the pod from being idle', async () => {
    const { sandbox, running } = await watched({ idleStopMs: 2000 });
    await countsThrough(sandbox, async () => {
      const silenced = running();
      for (const pid of silenced) process.kill(pid, 'SIGSTOP');
      await callOnce(sandbox);
      expect([silenced.length > 0, running().filter((pid) => silenced.includes(pid))]).toEqual([true, []]);
    });
    await unwrap(sandbox.close());
    const phase = () => bed.namespace.admin('get', 'pods', '--output=jsonpath={.items[*].status.phase}');
    await expect.poll(phase, { timeout: 60_000, interval: 1000 }).toBe('Succeeded');
  });
});

import { existsSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { thorough } from '../../scripts/fixtures/thorough.ts';
import { limits } from '../../spec/limits.ts';
import { processTable } from '../machine/host/processes/table.ts';
import { markerName, membersOf } from '../machine/host/processes/tree.ts';
import { linked } from '../places/link/fixtures/link.ts';
import { output, scene } from '../supervisor/confine/fixtures/harness.ts';
import { eventually, failure, scratchProvider } from '../supervisor/store/fixtures/harness.ts';
import { findSandbox, unconfinedSide } from '../supervisor/store/store.ts';
import { unwrap } from '../support/errors/result.ts';

vi.setConfig({ testTimeout: 120_000 });

const idle = { idleStopMs: 1, env: { TOKEN: 'held' } };
const untilDone = 'until [ -e done ]; do sleep 0.2; done';
const finish = ({ root }) => writeFileSync(`${root}/done`, '');
const summaryOf = async (provider, id) => (await unwrap(provider.list())).find((one) => one.id === id);
const slowly = (check) => vi.waitFor(check, { timeout: 60_000, interval: 250 });
const stops = (provider, id) => slowly(async () => expect((await summaryOf(provider, id)).status).toBe('stopped'));

/** Returns once a sandbox that falls idle now has stopped, as any that fell idle earlier would have. */
async function outwait(provider) {
  const witness = await unwrap(provider.create({ ...idle, idleStopMs: 1500 }));
  await witness.close();
  await stops(provider, witness.id);
}

test('a time past the limit is refused', async () => {
  const { provider } = scratchProvider();
  for (const idleStopMs of [0, 1.5, limits.idleStopMs + 1])
    expect(await failure(provider.create({ idleStopMs }))).toMatchObject({
      code: 'InvalidInput',
      message: expect.stringContaining(`from 1 to ${limits.idleStopMs}`),
    });
});

test('a handle, a process or time left keeps it running, and its last use is when the process ended', async () => {
  const { provider } = scratchProvider();
  const [open, busy, early] = await Promise.all(
    [1, 1, limits.idleStopMs].map((idleStopMs) => unwrap(provider.create({ ...idle, idleStopMs }))),
  );
  await unwrap(busy.spawn({ command: untilDone, detached: true }));
  await Promise.all([busy.close(), early.close()]);
  await outwait(provider);
  expect(await output(open, 'echo "$TOKEN"')).toBe('held\n');
  for (const { id } of [busy, early]) expect((await summaryOf(provider, id)).status).toBe('running');
  const ended = Date.now();
  finish(busy);
  await stops(provider, busy.id);
  expect(Date.parse((await summaryOf(provider, busy.id)).usedAt)).toBeGreaterThanOrEqual(ended);
  expect(Date.parse((await summaryOf(provider, early.id)).usedAt)).toBeLessThan(ended);

  await unwrap(provider.resume({ id: busy.id, env: idle.env }).andThen((again) => again.close()));
  await stops(provider, busy.id);
});

test.runIf(process.platform === 'linux')(
  'a jail with secrets is left with no process, but not before its last ends',
  async () => {
    const { at, provider: make } = scene();
    const provider = make({ approvals: { resolver: () => 'accept' } });
    const network = { mode: 'custom', allowedHosts: ['api.example.invalid'] };
    const [escalated, stray] = await Promise.all([
      unwrap(provider.create({ ...idle, id: 'escalated', network })),
      unwrap(provider.create({ ...idle, id: 'stray' })),
    ]);
    const transformations = [{ match: { host: 'api.example.invalid' }, transform: { headers: { 'x-key': 'secret' } } }];
    await unwrap(escalated.addRequestTransformations({ transformations }));
    await output(escalated, `(${untilDone}) >/dev/null 2>&1 &`, { escalate: true });
    await output(stray, `env -i PATH="$PATH" setsid sh -c '${untilDone}; : >finished' </dev/null >/dev/null 2>&1 &`);
    await Promise.all([escalated.close(), stray.close()]);
    await outwait(provider);
    const held = await unwrap(provider.resume({ id: 'escalated' }));
    expect(held).toMatchObject({ missingEnv: [], missingSecrets: [] });
    await held.close();

    const stored = await findSandbox(at('store'), 'escalated');
    const markers = [stored, unconfinedSide(stored)].map(({ token }) => markerName(token));
    const processes = async () =>
      membersOf(await processTable(), (entry) => markers.some((one) => entry.variable(one))).filter(
        (one) => !one.zombie,
      );
    expect((await processes()).length).toBeGreaterThan(3);
    for (const sandbox of [escalated, stray]) finish(sandbox);
    await stops(provider, 'escalated');
    await slowly(async () => expect(await processes()).toEqual([]));
    await eventually(() => expect(existsSync(`${stray.root}/finished`)).toBe(true));
    expect(await unwrap(provider.resume({ id: 'escalated' }))).toMatchObject({
      missingEnv: ['TOKEN'],
      missingSecrets: ['api.example.invalid'],
    });
  },
);

test.runIf(thorough)('on another machine, a caller within its reconnect grace keeps it running', async () => {
  const { provider, link } = linked({ reconnectGraceMs: 120_000 });
  const sandbox = await unwrap(provider.create(idle));
  link.down = true;
  link.cut();
  await outwait(scratchProvider().provider);
  link.down = false;
  expect(await output(sandbox, 'echo "$TOKEN"')).toBe('held\n');
  await sandbox.close();
  await stops(provider, sandbox.id);
});

test.runIf(thorough)('a resume that races with the stop gets a sandbox that works', async () => {
  const providers = [scratchProvider().provider, ...(process.platform === 'linux' ? [scene().provider()] : [])];
  const network = { mode: 'allow-all' };
  const race = async (provider, offsetMs) => {
    let sandbox = await unwrap(provider.create({ ...idle, network }));
    for (let round = 0; round < 8; round += 1) {
      await sandbox.close();
      // A new host looks every second.
      await sleep(offsetMs + round * 15 + (sandbox.capabilities.isolation ? 3000 : 0));
      sandbox = await unwrap(provider.resume({ id: sandbox.id, env: idle.env }));
      expect(await output(sandbox, 'echo "$TOKEN"')).toBe('held\n');
    }
  };
  await Promise.all(providers.flatMap((provider) => [750, 880, 1000].map((offsetMs) => race(provider, offsetMs))));
});

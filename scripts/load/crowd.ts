import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { processTable } from '../../core/machine/host/processes/table.ts';
import { markerName } from '../../core/machine/host/processes/tree.ts';
import { HostSocket } from '../../core/machine/host/start/socket.ts';
import { findSandbox } from '../../core/supervisor/store/store.ts';
import { unwrap } from '../../core/support/errors/result.ts';
import { type Check, eventually, type Kind, sh, times } from './stage.ts';

const descriptors = (): number => readdirSync('/proc/self/fd').length;

function commandLine(pid: number): string {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, 'utf8');
  } catch {
    return '';
  }
}

/** Many sandboxes, all alive at the same time, each with a process left running. */
export const crowd =
  (kind: Kind, count: number): Check =>
  async (stage) => {
    const [provider, store] = [stage.provider(kind), stage.storeOf(kind)];
    // Node opens some descriptors for good at its first child process.
    await unwrap((await stage.sandbox(kind)).destroy());
    const before = descriptors();
    const sandboxes = await times(count, (index) => unwrap(provider.create({ env: { OWN: `${index}` } })));
    await Promise.all(
      sandboxes.map(async (sandbox, index) => {
        await unwrap(sandbox.writeFile({ path: 'given', content: sandbox.id }));
        await unwrap(sandbox.spawn({ argv: ['sleep', '3600'], detached: true }));
        assert.equal(await sh(sandbox, 'echo "$OWN $(cat given)" >made; ls'), 'given\nmade\n');
        assert.equal(
          Buffer.from(await unwrap(sandbox.readFile({ path: 'made' }))).toString(),
          `${index} ${sandbox.id}\n`,
        );
      }),
    );
    assert.equal((await unwrap(provider.list())).filter(({ status }) => status === 'running').length, count);

    const tokens = await Promise.all(sandboxes.map(async ({ id }) => (await findSandbox(store, id))?.token ?? id));
    const theirs = async (): Promise<number> =>
      (await processTable()).filter(
        (entry) =>
          !entry.zombie &&
          (commandLine(entry.pid).includes(store) || tokens.some((token) => entry.variable(markerName(token)))),
      ).length;
    const sockets = (): number => tokens.filter((token) => existsSync(new HostSocket(token).directory)).length;
    const peak = await theirs();
    assert(peak >= 2 * count && sockets() === count, `Only ${peak} processes and ${sockets()} sockets were seen.`);

    await Promise.all(sandboxes.map((sandbox) => unwrap(sandbox.destroy())));
    const left = { processes: await theirs(), sockets: sockets(), files: readdirSync(store) };
    assert.deepEqual(left, { processes: 0, sockets: 0, files: [] });
    await eventually(() => assert(descriptors() <= before, `${descriptors() - before} descriptors stay open.`));
    return `${peak} processes at the peak, and nothing left`;
  };

/** No command ends until all have started. */
export const burst =
  (kind: Kind, count: number): Check =>
  async (stage) => {
    const sandbox = await stage.sandbox(kind);
    await sh(sandbox, 'mkdir started');
    const { promise: allStarted, resolve } = Promise.withResolvers<void>();
    async function* input(index: number): AsyncGenerator<Uint8Array> {
      await allStarted;
      yield Buffer.from(`${index}\n`.repeat(2000));
    }
    const command = ': >"started/$OWN"; cat; echo "$OWN" >&2; exit $((OWN % 100))';
    const results = times(count, (index) =>
      unwrap(sandbox.exec({ command, env: { OWN: `${index}` }, stdin: input(index) })),
    );
    const started = eventually(() => assert.equal(readdirSync(`${sandbox.root}/started`).length, count));
    const [ended] = await Promise.all([results, started.finally(resolve)]);
    for (const [index, { stdout, stderr, exitCode }] of ended.entries()) {
      assert.deepEqual([stdout, stderr, exitCode], [`${index}\n`.repeat(2000), `${index}\n`, index % 100]);
    }
    return 'each had its own input, output and exit code';
  };

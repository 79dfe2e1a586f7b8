import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { native } from '../../index.ts';
import { HostSocket } from '../../machine/host/start/socket.ts';
import { unwrap } from '../../support/errors/result.ts';
import { scratchProvider } from '../store/fixtures/harness.ts';
import { findSandbox } from '../store/store.ts';

// The fault run found this: a stop ran out of descriptors, returned, and later ended the jail of a resume.
test.runIf(process.platform === 'linux')(
  'a stop that fails leaves nothing at work that could end a later jail',
  async () => {
    const { directory } = scratchProvider();
    const provider = native({ directory });
    const sandbox = await unwrap(provider.create({ id: 'a' }));
    onTestFinished(() => provider.destroy({ id: 'a' }));
    const jail = new HostSocket((await findSandbox(directory, 'a')).token).directory;

    // The half of the stop that is outside the jail fails, while the jail's half is held up.
    const [outsideFailed, released] = [Promise.withResolvers(), Promise.withResolvers()];
    const { connect, remove } = HostSocket.prototype;
    const slowed = vi.spyOn(HostSocket.prototype, 'connect').mockImplementation(async function () {
      if (this.directory === jail) await released.promise;
      return connect.call(this);
    });
    const starved = vi.spyOn(HostSocket.prototype, 'remove').mockImplementation(function () {
      if (this.directory === jail) return remove.call(this);
      outsideFailed.resolve();
      throw Object.assign(new Error('too many open files'), { code: 'EMFILE' });
    });
    const order = [];
    const stopping = sandbox.stop().then((result) => order.push(result.isErr() ? 'failed' : 'stopped'));
    await outsideFailed.promise;
    for (let turn = 0; turn < 100; turn += 1) await nextTurn();
    order.push('released');
    released.resolve();
    await stopping;
    for (const spy of [slowed, starved]) spy.mockRestore();

    expect(order).toEqual(['released', 'failed']);
    const resumed = await unwrap(provider.resume({ id: 'a' }));
    expect((await unwrap(resumed.exec({ command: 'echo alive' }))).stdout).toBe('alive\n');
  },
);

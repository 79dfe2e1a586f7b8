import { createServer } from 'node:net';
import { dirname } from 'node:path';
import { startRelay } from '../../../core/places/ssh/fixtures/relay.ts';
import { clientArguments, startSshd } from '../../../core/places/ssh/fixtures/sshd.ts';
import { toolchain } from '../../../core/places/ssh/fixtures/tools.ts';
import { findBubblewrap } from '../../../core/supervisor/confine/availability.ts';
import { listenOnLoopback } from '../../../core/support/streams/socket.ts';
import type { Benchmark } from '../benchmark.ts';
import { type MakeRow, node, program, rowsFrom } from '../node.ts';
import { withoutIsolation } from '../skips.ts';

const found = findBubblewrap([]);
const bubblewrap = typeof found === 'string' ? [dirname(found)] : [];

/** Runs a program against a new server. The echo server behind the same delay tells what a round trip takes. */
export async function measured(
  scratch: string,
  roundTripMs: number,
  settings: object,
  script = 'ssh',
): Promise<MakeRow> {
  const sshd = await startSshd({ path: [dirname(process.execPath), ...bubblewrap, '/usr/bin:/bin'].join(':') });
  const echo = createServer({ noDelay: true }, (socket) => socket.on('error', () => {}).pipe(socket));
  const relay = await startRelay(sshd.options.port, { roundTripMs });
  const echoRelay = await startRelay(await listenOnLoopback(echo, 0), { roundTripMs });
  try {
    const options = roundTripMs === 0 ? sshd.options : sshd.through(relay.port);
    const client = [toolchain('openssh', 'ssh'), ...clientArguments(options)];
    const input = JSON.stringify({ ...settings, options, client, echoPort: echoRelay.port });
    return rowsFrom(await node(scratch, program(script), input));
  } finally {
    echo.close();
    await Promise.all([relay.stop(), echoRelay.stop(), sshd.stop()]);
  }
}

const latency: Benchmark = {
  name: 'ssh/latency',
  async run(scratch) {
    const row = await measured(scratch, 20, { measure: 'latency' });
    return [
      row('process', 'SSH at 20 ms: run `true`', 'one `ssh` each', { timesFaster: 10 }),
      row('master', 'SSH at 20 ms: run `true`', 'ControlMaster', { timesFaster: 2 }),
      ...['read', 'write', 'stat'].map((call) =>
        row(call, `SSH at 20 ms: a small ${call}`, 'round trip', { atMostTimes: 1.25 }),
      ),
    ];
  },
};

const jail: Benchmark = {
  name: 'ssh/jail',
  skip: withoutIsolation,
  async run(scratch) {
    const row = await measured(scratch, 20, {}, 'ssh-jail');
    return [
      row('command', 'SSH at 20 ms: run `true` in a jail', 'with no jail', { atMostTimes: 1.1 }),
      row('create', 'SSH at 20 ms: create a jail and run `true`, once logged in', '12 round trips and `native`', {
        atMostTimes: 1,
      }),
    ];
  },
};

const bulk = (roundTripMs: number, MiB: number): Benchmark => ({
  name: `ssh/bulk-${roundTripMs}-ms`,
  async run(scratch) {
    const row = await measured(scratch, roundTripMs, { measure: 'bulk', MiB });
    // 0.8 of the rate is 1.25 times the time.
    return ['download', 'upload'].map((way) =>
      row(way, `SSH at ${roundTripMs} ms: ${way} ${MiB} MiB`, 'OpenSSH', { atMostTimes: 1.25 }),
    );
  },
});

export const benchmarks: Benchmark[] = [latency, jail, bulk(0, 256), bulk(20, 64)];

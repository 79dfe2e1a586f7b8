import type { Benchmark } from '../benchmark.ts';
import { measured } from './ssh.ts';

const roundTrips: Benchmark = {
  name: 'tools/round-trips',
  async run(scratch) {
    const row = await measured(scratch, 50, {}, 'tools');
    // Half a trip more leaves room for the work itself, and none for another trip.
    return [
      row('read', 'SSH at 50 ms: `read_file`', 'round trip', { atMostTimes: 2.5 }),
      row('page', 'SSH at 50 ms: `read_file`, a page of 1 GiB', 'round trip', { atMostTimes: 2.5 }),
      row('edit', 'SSH at 50 ms: `edit_file`', 'round trip', { atMostTimes: 3.5 }),
    ];
  },
};

export const benchmarks: Benchmark[] = [roundTrips];

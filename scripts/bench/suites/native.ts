import type { Benchmark, Figures } from '../benchmark.ts';
import { node, program } from '../node.ts';
import { interleave, timed } from '../sample.js';
import { withoutIsolation } from '../skips.ts';

export const benchmarks: Benchmark[] = [
  {
    name: 'native/exec',
    skip: withoutIsolation,
    async run(scratch) {
      const figures: Figures = JSON.parse(await node(scratch, program('exec'), '0', 'native'));
      const name = 'Isolated: run `true`';
      return [{ name, floorName: '`execFile`', unit: 'ms', target: { atMostTimes: 1.3 }, ...figures }];
    },
  },
  {
    name: 'native/sandbox-runtime',
    skip: withoutIsolation,
    async run(scratch) {
      const figures: Figures = JSON.parse(await node(scratch, program('sandbox-runtime')));
      const name = 'Isolated: run `true`, against a jail for each command';
      return [{ name, floorName: 'sandbox-runtime', unit: 'ms', target: { timesFaster: 5 }, ...figures }];
    },
  },
  {
    name: 'native/create',
    skip: withoutIsolation,
    async run(scratch) {
      const figures = await interleave(30, {
        ours: async () => Number(await node(scratch, program('create'), 'native')),
        floor: () => timed(() => node(scratch, '-e', '0')),
      });
      const name = 'Isolated: create to first result';
      return [{ name, floorName: '`node -e 0`', unit: 'ms', target: { atMostTimes: 1.8 }, ...figures }];
    },
  },
];

import type { Benchmark, Figures } from '../benchmark.ts';
import { node, program } from '../node.ts';
import { withoutIsolation, withoutProc } from '../skips.ts';

export const benchmarks: Benchmark[] = [
  {
    name: 'retention/list',
    async run(scratch) {
      const figures: Figures = JSON.parse(await node(scratch, program('labelled')));
      const name = '`list({labels})` of 1,000 stopped sandboxes';
      return [{ name, floorName: 'ten of 100', unit: 'ms', target: { atMostTimes: 1.2 }, ...figures }];
    },
  },
  {
    name: 'retention/idle-stop',
    skip: withoutProc ?? withoutIsolation,
    async run(scratch) {
      const figures: Figures = JSON.parse(await node(scratch, program('idle-stop')));
      const name = 'Memory of a jail with secrets, once stopped for idleness';
      return [{ name, floorName: 'before', unit: 'MiB', target: { atMostTimes: 0 }, ...figures }];
    },
  },
];

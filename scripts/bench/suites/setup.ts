import type { Benchmark } from '../benchmark.ts';
import { node, program, rowsFrom } from '../node.ts';
import { withoutIsolation } from '../skips.ts';

export const benchmarks: Benchmark[] = [
  {
    name: 'setup/second-run',
    skip: withoutIsolation,
    async run(scratch) {
      const row = rowsFrom(await node(scratch, program('second-run')));
      const name = 'A second `sandbay run`, to the program’s start';
      return [
        row('start', name, '`cp -a` of the prepared tree', { atMostTimes: 1.3, plus: 1000 }),
        row('layered', 'A second `sandbay run`, with layered storage', 'With a full copy', { atMostTimes: 1 }),
      ];
    },
  },
];

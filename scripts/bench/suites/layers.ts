import type { Benchmark } from '../benchmark.ts';
import { node, program, rowsFrom } from '../node.ts';
import { withoutIsolation } from '../skips.ts';

const [copy, fewer] = ['`cp -a`', 'A tenth of the dependencies'];

export const benchmarks: Benchmark[] = [
  {
    name: 'layers/template',
    skip: withoutIsolation,
    async run(scratch) {
      const row = rowsFrom(await node(scratch, program('layers'), 'template'));
      return [
        row('fork', 'Layered fork to first result, 103,000 files', copy, { timesFaster: 10 }),
        { ...row('disk', 'Layered fork: its disk', copy, { atMostTimes: 0.05 }), unit: 'MiB' },
        row('prepared', 'Layered fork of a source from a template', fewer, { atMostTimes: 1.5 }),
      ];
    },
  },
  {
    name: 'layers/install',
    skip: withoutIsolation,
    async run(scratch) {
      const row = rowsFrom(await node(scratch, program('layers'), 'install'));
      return [
        row('installed', 'Layered fork: the first after an install', fewer, { atMostTimes: 1.5 }),
        row('unflushed', 'Layered fork: before that install is on the disk', 'Once it is'),
      ];
    },
  },
];

import type { Benchmark, Figures } from '../benchmark.ts';
import { node, program } from '../node.ts';
import { withoutIsolation, withoutProc } from '../skips.ts';

const idle = (kind: string, title: string, skip: string | undefined): Benchmark => ({
  name: `idle/memory-${kind}`,
  skip,
  async run(scratch) {
    const figures: Figures = JSON.parse(await node(scratch, program('idle'), kind));
    return [{ name: `Idle memory per sandbox: ${title}`, floorName: 'an idle Node', unit: 'MiB', ...figures }];
  },
});

export const benchmarks: Benchmark[] = [
  idle('local', '`local`', withoutProc),
  idle('native', '`native`', withoutProc ?? withoutIsolation),
  idle('gateway', '`native` with a gateway', withoutProc ?? withoutIsolation),
];

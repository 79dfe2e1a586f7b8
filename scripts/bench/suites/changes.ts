import type { Benchmark, Figures } from '../benchmark.ts';
import { node, program } from '../node.ts';

export const benchmarks: Benchmark[] = [3000, 30_000].map((files) => ({
  name: `workspace/changes-${files / 1000}k`,
  async run(scratch) {
    const figures: Figures = JSON.parse(await node(scratch, program('changes'), String(files)));
    const name = `Repeated \`changes()\`, ${files.toLocaleString('en')} files`;
    return [{ name, floorName: '`git status`', unit: 'ms', target: { atMostTimes: 3 }, ...figures }];
  },
}));

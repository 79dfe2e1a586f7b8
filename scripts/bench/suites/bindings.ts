import type { Benchmark, Target } from '../benchmark.ts';
import { node, program, rowsFrom } from '../node.ts';

const binding = (key: string, title: string, peer?: string, target?: Target): Benchmark => ({
  name: `bindings/${key}`,
  async run(scratch) {
    const row = rowsFrom(await node(scratch, program('bindings'), key));
    const [run, read] = [`${title}: run \`true\``, `${title}: read 4 KiB`];
    const overCore = [row('run', run, 'the core'), row('read', read, 'the core')];
    if (peer === undefined) return overCore;
    return [
      ...overCore,
      row('peerRun', run, peer, target),
      row('peerRunLarge', `${run}, holding 1 GiB`, peer),
      row('peerRead', read, peer),
    ];
  },
});

export const benchmarks: Benchmark[] = [
  binding('ai-sdk', 'AI SDK'),
  binding('tanstack', 'TanStack', '`@tanstack/ai-sandbox-local-process`'),
  binding('effect', 'Effect', '`@effect/platform-node`', { atMostTimes: 1.2 }),
];

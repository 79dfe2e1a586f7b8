import { join } from 'node:path';
import type { Benchmark, Figures, Row, Target } from '../benchmark.ts';
import { node, program } from '../node.ts';
import { interleave, timed } from '../sample.js';
import { withoutProc } from '../skips.ts';

const cli = join(import.meta.dirname, '../../../dist/cli.js');

const bareNode = (scratch: string): Promise<number> => timed(() => node(scratch, '-e', '0'));

const exec = (name: string, title: string, heldMiB: number, target: Target): Benchmark => ({
  name,
  async run(scratch) {
    const figures: Figures = JSON.parse(await node(scratch, program('exec'), String(heldMiB)));
    return [{ name: title, floorName: '`execFile`', unit: 'ms', target, ...figures }];
  },
});

const start = (name: string, title: string, target: Target, ours: (scratch: string) => Promise<number>): Benchmark => ({
  name,
  async run(scratch) {
    const figures = await interleave(30, { ours: () => ours(scratch), floor: () => bareNode(scratch) });
    return [{ name: title, floorName: '`node -e 0`', unit: 'ms', target, ...figures }];
  },
});

const ls: Benchmark = {
  name: 'local/ls',
  async run(scratch) {
    await node(scratch, program('hundred'));
    const ours = (): Promise<number> =>
      timed(async () => {
        const rows = (await node(scratch, cli, 'ls')).match(/ 1 file \+1 -0 /g)?.length;
        if (rows !== 100) throw new Error(`\`ls\` showed ${rows} sandboxes with their change.`);
      });
    return start(this.name, '`sandbay ls` of 100 stopped sandboxes', { atMostTimes: 3 }, ours).run(scratch);
  },
};

const memory = (direction: string, title: string): Benchmark => ({
  name: `local/memory-${direction}`,
  skip: withoutProc,
  async run(scratch) {
    const sides: Record<string, Figures> = JSON.parse(await node(scratch, program('stream'), direction));
    return Object.entries(sides).map(
      ([side, figures]): Row => ({
        name: `${title}: ${side}’s peak memory`,
        floorName: 'before',
        unit: 'MiB',
        target: { growsAtMost: 100 },
        ...figures,
      }),
    );
  },
});

export const benchmarks: Benchmark[] = [
  exec('local/exec', 'Run `true`', 0, { atMostTimes: 1.3 }),
  exec('local/exec-large-caller', 'Run `true` from a caller holding 1 GiB', 1024, { timesFaster: 5 }),
  start('local/create', 'Create to first result', { atMostTimes: 2.5 }, async (scratch) =>
    Number(await node(scratch, program('create'))),
  ),
  start('import', 'Start Node and import `sandbay`', { atMostTimes: 2 }, (scratch) =>
    timed(() => node(scratch, program('import'))),
  ),
  ls,
  memory('read', 'Read 1 GiB'),
  memory('write', 'Write 1 GiB'),
  memory('output', '1 GiB of output'),
];

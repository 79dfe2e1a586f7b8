import { images, startBed, whyNoPodman } from '../../fixtures/podman/bed.ts';
import type { Benchmark, Figures } from '../benchmark.ts';
import { program, runWithPrograms } from '../node.ts';
import { interleave, timed } from '../sample.js';

async function inBed(measure: (bin: string) => Promise<Figures>): Promise<Figures> {
  const bed = await startBed();
  return measure(bed.bin).finally(bed.end);
}

export const benchmarks: Benchmark[] = [
  {
    name: 'container/exec',
    skip: whyNoPodman,
    async run(scratch) {
      const figures = await inBed(async (bin) =>
        JSON.parse(await runWithPrograms(bin, scratch, process.execPath, program('container-exec'), images.full)),
      );
      const name = 'Container: run `true`';
      return [{ name, floorName: 'one `podman exec` each', unit: 'ms', target: { timesFaster: 10 }, ...figures }];
    },
  },
  {
    name: 'container/create',
    skip: whyNoPodman,
    async run(scratch) {
      const figures = await inBed((bin) => {
        const run = (file: string, ...args: string[]): Promise<string> => runWithPrograms(bin, scratch, file, ...args);
        return interleave(15, {
          ours: async () => Number(await run(process.execPath, program('create'), 'container', images.full)),
          floor: async () => {
            const ran = await timed(() => run('podman', 'run', '--name=floor', '--network=none', images.full, 'true'));
            await run('podman', 'rm', 'floor');
            return ran + (await timed(() => run(process.execPath, '-e', '0')));
          },
        });
      });
      const [name, floorName] = ['Container: create to first result', '`podman run … true` and `node -e 0`'];
      return [{ name, floorName, unit: 'ms', target: { atMostTimes: 2 }, ...figures }];
    },
  },
];

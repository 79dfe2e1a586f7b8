import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import type { Benchmark, Figures, Row } from '../benchmark.ts';
import { node, program } from '../node.ts';
import { withoutProc } from '../skips.ts';

/** A bare repository of one commit, with a hundred files to a directory. */
function repository(path: string, files: number, content: (index: number) => Buffer): string {
  const entries = Array.from({ length: files }, (_, index) => {
    const data = content(index);
    return [Buffer.from(`M 644 inline d${Math.floor(index / 100)}/f${index}\ndata ${data.length}\n`), data];
  });
  const commit = Buffer.from('commit refs/heads/main\ncommitter Bench <bench@sandbay.invalid> 0 +0000\ndata 0\n');
  const env = { PATH: process.env.PATH };
  execFileSync('git', ['init', '-q', '--bare', '-b', 'main', path], { env });
  const fastImport = ['-C', path, '-c', 'core.compression=0', 'fast-import', '--quiet', '--depth=0'];
  execFileSync('git', fastImport, { env, input: Buffer.concat([commit, ...entries.flat()]) });
  return path;
}

const further = (files: number, samples: number): Benchmark => ({
  name: `sessions/open-${files}-files`,
  async run(scratch) {
    const path = repository(join(scratch, 'source'), files, (index) => Buffer.from(`line ${index}\n`.repeat(100)));
    const figures: Figures = JSON.parse(await node(scratch, program('session'), path, String(samples)));
    const name = `A further session, ${files.toLocaleString('en')} files`;
    return [{ name, floorName: '`git worktree add`', unit: 'ms', target: { atMostTimes: 1.3, plus: 50 }, ...figures }];
  },
});

const memory: Benchmark = {
  name: 'sessions/memory-bundle',
  skip: withoutProc,
  async run(scratch) {
    const peaks = async (MiB: number): Promise<Record<'caller' | 'host', number>> => {
      const path = repository(join(scratch, String(MiB)), MiB, () => randomBytes(2 ** 20));
      return JSON.parse(await node(scratch, program('bundle'), path));
    };
    const [small, large] = [await peaks(128), await peaks(384)];
    return (['caller', 'host'] as const).map(
      (side): Row => ({
        name: `A 384 MiB bundle: ${side}’s peak memory`,
        floorName: '128 MiB bundle',
        unit: 'MiB',
        target: { growsAtMost: 32 },
        ours: large[side],
        floor: small[side],
      }),
    );
  },
};

export const benchmarks: Benchmark[] = [further(3000, 9), further(30_000, 3), memory];

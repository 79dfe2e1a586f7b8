import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { selfSigned } from '../../../core/workspace/fixtures/certificate.ts';
import type { Benchmark, Figures } from '../benchmark.ts';
import { node, program } from '../node.ts';
import { withoutIsolation } from '../skips.ts';

const kinds = { https: 'HTTPS', brokered: 'HTTPS with a brokered key', http: 'plain HTTP' };

export const benchmarks: Benchmark[] = Object.entries(kinds).map(([kind, label]) => ({
  name: `gateway/${kind}`,
  skip: withoutIsolation,
  async run(scratch) {
    const { key, file } = selfSigned(scratch, '127.0.0.2');
    const keyFile = join(scratch, 'key.pem');
    await writeFile(keyFile, key);
    const figures: Figures = JSON.parse(await node(scratch, program('download'), kind, keyFile, file));
    const name = `Gateway: download 256 MiB, ${label}`;
    return [{ name, floorName: 'direct', unit: 'ms', target: { atMostTimes: 2 }, ...figures }];
  },
}));

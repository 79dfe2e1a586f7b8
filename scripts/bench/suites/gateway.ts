import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { selfSigned } from '../../../core/workspace/fixtures/certificate.ts';
import type { Benchmark, Figures } from '../benchmark.ts';
import { node, nodeInOwnNetwork, ownAddress, program, rowsFrom } from '../node.ts';
import { interleave } from '../sample.js';
import { withoutIsolation, withoutRedirection } from '../skips.ts';

const kinds = { https: 'HTTPS', brokered: 'HTTPS with a brokered key', http: 'plain HTTP' };

const ways = [
  { id: 'gateway', title: 'Gateway', skip: withoutIsolation, run: node, host: '127.0.0.2', curl: [] },
  {
    id: 'no-proxy',
    title: 'No proxy',
    skip: withoutRedirection,
    run: nodeInOwnNetwork,
    host: ownAddress,
    curl: ['--noproxy', '*'],
  },
];

const downloads = ways.flatMap(({ id, title, skip, run, host, curl }) =>
  Object.entries(kinds).map(
    ([kind, label]): Benchmark => ({
      name: `${id}/${kind}`,
      skip,
      async run(scratch) {
        const { key, file } = selfSigned(scratch, host);
        const keyFile = join(scratch, 'key.pem');
        await writeFile(keyFile, key);
        const figures: Figures = JSON.parse(
          await run(scratch, program('download'), kind, keyFile, file, host, ...curl),
        );
        const name = `${title}: download 256 MiB, ${label}`;
        return [{ name, floorName: 'direct', unit: 'ms', target: { atMostTimes: 2 }, ...figures }];
      },
    }),
  ),
);

export const benchmarks: Benchmark[] = [
  ...downloads,
  {
    name: 'no-proxy/connect',
    skip: withoutRedirection,
    async run(scratch) {
      const row = rowsFrom(await nodeInOwnNetwork(scratch, program('connect'), ownAddress));
      return [
        row('alone', 'No proxy: a new connection', 'through the proxy', { growsAtMost: 5 }),
        row('crowded', 'No proxy: a new connection, with 1,000 open', 'through the proxy', { growsAtMost: 5 }),
      ];
    },
  },
  {
    name: 'no-proxy/create',
    skip: withoutRedirection,
    async run(scratch) {
      const side = (nft: string) => async (): Promise<number> =>
        Number(await node(scratch, program('create-network'), nft));
      const figures = await interleave(30, { ours: side('with'), floor: side('without') });
      const name = 'No proxy: create to first result';
      return [{ name, floorName: 'the proxy alone', unit: 'ms', target: { atMostTimes: 1.15 }, ...figures }];
    },
  },
];

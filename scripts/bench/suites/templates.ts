import { execa } from 'execa';
import { registryEnvironment } from '../../agents/claude-code.ts';
import type { Benchmark, Figures } from '../benchmark.ts';
import { program } from '../node.ts';
import { withoutIsolation } from '../skips.ts';

export const benchmarks: Benchmark[] = [
  {
    name: 'templates/claude-code',
    skip: withoutIsolation,
    async run(scratch) {
      // The gateway takes the route to the registry from its caller.
      const { npm_config_registry: registry = '', ...route } = await registryEnvironment();
      const env = { ...route, PATH: process.env.PATH, HOME: scratch, TMPDIR: scratch };
      const { stdout } = await execa(process.execPath, [program('template'), registry], { env, extendEnv: false });
      const figures: Figures = JSON.parse(stdout);
      const name = 'A further sandbox with Claude Code installed';
      return [{ name, floorName: 'The first', unit: 'ms', target: { timesFaster: 8 }, ...figures }];
    },
  },
];

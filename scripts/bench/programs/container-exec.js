// Prints the time to run `true` through a sandbox of the given image, and through `podman exec` in the same container.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { interleave, timed } from '../sample.js';
import { run, withSandbox } from './sandbox.js';

const podman = async (...args) => (await promisify(execFile)('podman', args)).stdout.trim();

await withSandbox(
  async (sandbox) => {
    const id = await podman('ps', '--quiet');
    const figures = await interleave(50, {
      ours: () => timed(() => run(sandbox, 'true')),
      floor: () => timed(() => podman('exec', id, 'true')),
    });
    console.log(JSON.stringify(figures));
  },
  'container',
  process.argv[2],
);

// Prints the time to run `true` through a sandbox of the given image, and through `kubectl exec` in the same pod.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { interleave, timed } from '../sample.js';
import { run, withSandbox } from './sandbox.js';

const kubectl = async (...args) => (await promisify(execFile)('kubectl', args)).stdout.trim();

await withSandbox(
  async (sandbox) => {
    const pod = await kubectl('get', 'pods', '--output=name');
    const figures = await interleave(50, {
      ours: () => timed(() => run(sandbox, 'true')),
      floor: () => timed(() => kubectl('exec', pod, '--', 'true')),
    });
    console.log(JSON.stringify(figures));
  },
  'kubernetes',
  process.argv[2],
);

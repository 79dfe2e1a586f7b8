// Prints the time to run `true` through a sandbox and directly, while holding the given number of MiB.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { promisify } from 'node:util';
import { interleave, timed } from '../sample.js';
import { run, withSandbox } from './sandbox.js';

const MiB = 1024 * 1024;
// Pages that were never written cost a fork nothing.
const held = Buffer.alloc(Number(process.argv[2]) * MiB, randomBytes(4096));

await withSandbox(async (sandbox) => {
  const shell = (await run(sandbox, 'printf %s "$BASH"')) || assert.fail('This benchmark needs bash.');
  const figures = await interleave(held.length > 0 ? 100 : 300, {
    ours: () => timed(() => run(sandbox, 'true')),
    floor: () => timed(() => promisify(execFile)(shell, ['--norc', '-c', '--', 'true'])),
  });
  assert(process.memoryUsage.rss() > held.length, 'The held memory is not resident.');
  console.log(JSON.stringify(figures));
}, process.argv[3]);

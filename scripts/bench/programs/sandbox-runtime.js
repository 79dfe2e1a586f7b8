// Prints the time to run `true` in a native sandbox, and in @anthropic-ai/sandbox-runtime with like walls.
import { execFile } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { SandboxManager } from '@anthropic-ai/sandbox-runtime';
import { interleave, timed } from '../sample.js';
import { run, withSandbox } from './sandbox.js';

// It searches the working directory before each command, so an empty one is its best case.
process.chdir(mkdtempSync(join(tmpdir(), 'rival-')));
await SandboxManager.initialize({
  network: { allowedDomains: [], deniedDomains: [] },
  filesystem: { denyRead: [], allowWrite: ['.'], denyWrite: [] },
});

async function rival() {
  const { argv, env } = await SandboxManager.wrapWithSandboxArgv('true');
  await promisify(execFile)(argv[0], argv.slice(1), { env });
  SandboxManager.cleanupAfterCommand();
}

try {
  const figures = await withSandbox(
    (sandbox) => interleave(30, { ours: () => timed(() => run(sandbox, 'true')), floor: () => timed(rival) }),
    'native',
  );
  console.log(JSON.stringify(figures));
} finally {
  await SandboxManager.reset();
}

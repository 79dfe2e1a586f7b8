import { mkdtempSync, symlinkSync } from 'node:fs';
import { describeConformance } from '../../conformance/index.ts';
import { childShell, scratch, shellProvider, toolPath, withoutStdin } from './fixtures/provider.ts';

const tools = toolPath();
// Every case runs with BusyBox alone on `ssh`. These are the ones that a banner, or a kill that does nothing, bears on.
await describeConformance({
  provider: shellProvider('sh', childShell(tools)),
  filter: [
    'exec',
    'kill',
    'spawn',
    'lifecycle.stop',
    'lifecycle.close',
    'files.exact-bytes',
    'files.streams',
    'files.atomic',
    'files.list',
  ],
});

// The cases for ports run their servers with Node, which the run above lacks.
const node = mkdtempSync(`${scratch}/node-`);
symlinkSync(process.execPath, `${node}/node`);
await describeConformance({
  provider: shellProvider('sh with servers', childShell(`${tools}:${node}`)),
  filter: ['ports', 'tunnel'],
});

await describeConformance({
  provider: shellProvider('sh without stdin', withoutStdin(childShell(tools))),
  filter: [
    'files',
    'lines',
    'env',
    'exec.stdin',
    'exec.dev-streams',
    'spawn.stdin',
    'spawn.no-input',
    'spawn.exact-bytes',
  ],
});

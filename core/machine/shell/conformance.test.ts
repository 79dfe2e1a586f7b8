import { mkdtempSync, symlinkSync } from 'node:fs';
import { describeConformance } from '../../../conformance/index.ts';
import { childShell, scratch, shellProvider, toolPath, withoutStdin } from './fixtures/provider.ts';

const tools = toolPath();
// The shell machine runs the suite with BusyBox alone on `ssh`. These are the cases that a banner,
// or a kill that does nothing, bears on.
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
  // Only what travels inwards takes another way: content, input and variables.
  filter: [
    ...['files.exact-bytes', 'files.odd-names', 'files.streams', 'files.replace', 'files.atomic', 'files.strategies'],
    ...['files.content-errors', 'env.layers', 'env.exact-values', 'env.withheld', 'env.account', 'env.secrecy'],
    ...['exec.stdin', 'exec.long-script', 'exec.dev-streams', 'spawn.stdin', 'spawn.no-input', 'spawn.exact-bytes'],
  ],
});

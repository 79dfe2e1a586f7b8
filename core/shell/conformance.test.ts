import { mkdtempSync, symlinkSync } from 'node:fs';
import { describeConformance } from '../../conformance/index.ts';
import { childShell, scratch, shellProvider, toolPath, withoutStdin } from './fixtures/provider.ts';

const tools = toolPath();
await describeConformance({ provider: shellProvider('sh', childShell(tools)) });

// The cases for ports run their servers with Node, which the run above lacks.
const node = mkdtempSync(`${scratch}/node-`);
symlinkSync(process.execPath, `${node}/node`);
await describeConformance({
  provider: shellProvider('sh with servers', childShell(`${tools}:${node}`)),
  filter: ['ports', 'tunnel'],
});

await describeConformance({
  provider: shellProvider('sh without stdin', withoutStdin(childShell(tools))),
  filter: ['files', 'lines', 'env', 'exec.stdin', 'exec.dev-streams', 'spawn.stdin', 'spawn.exact-bytes'],
});

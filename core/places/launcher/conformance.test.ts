import { ownSandboxes } from '../../../conformance/fixtures/selections.ts';
import { describeConformance } from '../../../conformance/index.ts';
import { launcher } from '../../index.ts';
import { linkCases } from '../link/fixtures/link-cases.ts';
import { machine } from './fixtures/machine.ts';

// Each step starts a program, which takes long on a busy machine.
const timeoutMs = 120_000;

const slow = ownSandboxes(['lifecycle.by-id']);
const filter = linkCases.filter((id) => !slow.includes(id));
await describeConformance({ provider: launcher({ argv: machine().argv }), filter, timeoutMs });

// Every case runs with no Node on `ssh`. These are the ones that the way of starting a script bears on.
await describeConformance({
  provider: launcher({ argv: machine({ node: false }).argv, scriptOnStdin: true }),
  filter: [
    ...['capabilities', 'create.aborted', 'lifecycle.by-id', 'lifecycle.stop-during-exec', 'lifecycle.close'],
    ...['env.no-leak', 'env.secrecy', 'exec.result', 'exec.signaled', 'exec.stdin', 'exec.stdin-closed'],
    ...['exec.background', 'kill.tree', 'spawn.exact-bytes', 'spawn.stdin', 'spawn.cancel-output'],
    ...['files.exact-bytes', 'files.atomic', 'workspace.patch'],
  ].filter((id) => !slow.includes(id)),
  timeoutMs,
});

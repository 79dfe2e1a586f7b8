// Opens the first session of a repository, and prints each side's peak resident memory.
import { createWorkspace, hostRepository } from 'sandbay';
import { must, residentMiB, run, withSandbox } from './sandbox.js';

const workspace = createWorkspace({ source: hostRepository({ path: process.argv[2] }) });

await withSandbox(async (sandbox) => {
  await must(workspace.open({ sessionId: 'first', sandbox }));
  const host = Number(await run(sandbox, 'echo $PPID'));
  console.log(JSON.stringify({ caller: residentMiB(process.pid, 'VmHWM'), host: residentMiB(host, 'VmHWM') }));
});

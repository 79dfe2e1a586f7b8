// Runs the conformance suite in a workspace of a real Coder deployment, with the CLI's own login.
import { runConformance } from '../conformance/index.ts';
import { coder } from '../core/index.ts';

const [workspace, ...filter] = process.argv.slice(2);
if (workspace === undefined) {
  console.error('Usage: npm run verify:coder -- <workspace> [case or group]...');
  process.exit(2);
}

const provider = coder({ workspace });
// One clear message, in place of the same failure in every case.
const reached = await provider.create().andThen((sandbox) => sandbox.destroy());
if (reached.isErr()) {
  console.error(reached.error.message);
  process.exit(1);
}

const { conforms, results } = await runConformance({
  provider,
  filter: filter.length > 0 ? filter : undefined,
  timeoutMs: 120_000,
});
for (const { status, id, message } of results) console.log(`${status.padEnd(8)}${id}${message ? `: ${message}` : ''}`);
console.log(`${workspace} ${conforms ? 'conforms' : 'does not conform'}.`);
process.exitCode = conforms ? 0 : 1;

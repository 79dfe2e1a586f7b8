// Freezes the logs of detached processes, for logs.test.ts: `tsx scripts/package/record-logs.ts <new file>`.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { local } from '../../core/index.ts';
import { OutputLog } from '../../core/machine/host/processes/output-log.ts';
import { unwrap } from '../../core/support/errors/result.ts';
import { freeze } from './frozen.ts';

const [, , file] = process.argv;
if (file === undefined) throw new Error('Name the new fixture’s file.');

const directory = mkdtempSync(join(tmpdir(), 'sandbay-logs-'));
const logs = join(directory, 'a/processes');
const sandbox = await unwrap(local({ directory }).create({ id: 'a' }));

async function run(command: string, key: string): Promise<string> {
  const child = await unwrap(sandbox.spawn({ command, detached: true, key, stdin: 'in', cwd: '.' }));
  await Promise.all([text(child.stdout), text(child.stderr), unwrap(child.wait())]);
  return child.id;
}

await run('echo out; echo err >&2; exit 3', 'first');
OutputLog.load(join(logs, await run('echo cleared; kill -9 $$', 'cleared')), 'stdout').clear();
const running = await unwrap(sandbox.spawn({ command: 'echo early; exec sleep 60', detached: true }));
await running.stdout.getReader().read();
freeze(file, logs, directory);
await unwrap(sandbox.destroy());
rmSync(directory, { recursive: true });

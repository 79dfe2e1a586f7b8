// Leaves 100 stopped sandboxes in HOME's store: one that the command made, and 99 with a copy of its record.
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const cwd = join(homedir(), 'project');
const run = (program, ...args) => execFileSync(program, args, { cwd });
const sandbay = (...args) => run(process.execPath, join(import.meta.dirname, '../../../dist/cli.js'), ...args);

mkdirSync(cwd);
run('git', 'init', '-q');
run('git', '-c', 'user.name=A', '-c', 'user.email=a@example.com', 'commit', '-qm', 'Start', '--allow-empty');
sandbay('run', '--on', 'local', '--keep', '--id', 'first', '--env', 'PATH', '--', 'sh', '-c', 'echo line > file');
sandbay('stop', 'first');

const store = join(homedir(), '.local/state/sandbay/sandboxes');
const record = JSON.parse(readFileSync(join(store, 'first/sandbox.json'), 'utf8'));
for (let n = 1; n < 100; n += 1) {
  const id = `copy-${n}`;
  mkdirSync(join(store, id));
  writeFileSync(join(store, id, 'sandbox.json'), JSON.stringify({ ...record, id, nonce: randomUUID() }, null, 2));
}

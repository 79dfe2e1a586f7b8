// Prints the time of a repeated `changes()` and of `git status`, in a checkout of the given number of files.
import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import { appendFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { createWorkspace, hostRepository } from 'sandbay';
import { interleave, timed } from '../sample.js';
import { must, withSandbox } from './sandbox.js';

const name = (n) => `src/${Math.floor(n / 400)}/${Math.floor(n / 20)}/${n}.txt`;
const data = (text) => `data ${text.length}\n${text}\n`;
const entry = (_, n) => `M 100644 inline ${name(n)}\n${data(`line of file ${n}\n`.repeat(40))}`;
const entries = Array.from({ length: Number(process.argv[2]) }, entry).join('');
const path = join(tmpdir(), 'source');
execFileSync('git', ['init', '-q', '-b', 'main', path]);
execFileSync('git', ['-C', path, 'fast-import', '--quiet'], {
  input: `commit refs/heads/main\ncommitter Bench <bench@example.com> 0 +0000\n${data('first')}${entries}`,
});

await withSandbox(async (sandbox) => {
  const workspace = createWorkspace({ source: hostRepository({ path }) });
  const checkout = await must(workspace.open({ sessionId: 'bench', sandbox }));
  const cwd = checkout.directory;
  writeFileSync(join(cwd, 'new.txt'), 'new\n');
  // Until the second of the checkout is over, git reads every file to be sure, which would flatter the ratio.
  await setTimeout(1100);
  let edits = 0;
  const afterEdit = (work) => () => {
    edits += 1;
    appendFileSync(join(cwd, name((edits % 5) * 500)), `edit ${edits}\n`);
    return timed(work);
  };
  const figures = await interleave(30, {
    ours: afterEdit(async () => assert(Buffer.from(await must(checkout.changes())).includes(`+edit ${edits}\n`))),
    floor: afterEdit(() => promisify(execFile)('git', ['status'], { cwd })),
  });
  console.log(JSON.stringify(figures));
});

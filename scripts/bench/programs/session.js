// Prints the time to open a further session of a repository, and that of `git worktree add` in the same sandbox root.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { createWorkspace, hostRepository } from 'sandbay';
import { interleave, timed } from '../sample.js';
import { must, withSandbox } from './sandbox.js';

const [path, samples] = process.argv.slice(2);
const workspace = createWorkspace({ source: hostRepository({ path }) });

await withSandbox(async (sandbox) => {
  await must(workspace.open({ sessionId: 'first', sandbox }));
  let count = 0;
  // Nothing is removed in between: a file system is slower for a while after many deletions.
  const side = (make) => async () => {
    count += 1;
    const name = `s${count}`;
    const took = await timed(() => make(name));
    assert(existsSync(join(sandbox.root, name, 'd0/f0')));
    return took;
  };
  const add = (name) => ['-C', path, 'worktree', 'add', '-q', '-b', name, join(sandbox.root, name)];
  const figures = await interleave(Number(samples), {
    ours: side((sessionId) => must(workspace.open({ sessionId, sandbox }))),
    floor: side((name) => promisify(execFile)('git', add(name))),
  });
  console.log(JSON.stringify(figures));
});

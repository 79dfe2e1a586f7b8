import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { writeFiles } from './oracle/files.ts';
import { isExchange, type Plan } from './plan.ts';
import { paths, sourceFiles, userEdits } from './workload.ts';

const inSource = (script: string): unknown => execFileSync('sh', ['-ec', script], { cwd: paths.source });

/** The user's repository, and an empty one to publish to. */
export function makeRepositories(): void {
  mkdirSync(paths.home, { recursive: true });
  writeFileSync(`${paths.home}/.gitconfig`, '[user]\nname = Tester\nemail = tester@sandbay.invalid\n');
  writeFiles(paths.source, sourceFiles);
  inSource('git init -q --template= && git add . && git commit -qm Base');
  inSource(`rm -rf ${paths.bare} && git init -q --template= --bare ${paths.bare}`);
}

/** What the user does once the agent has its checkout. */
export function workAsUser({ operation }: Plan): void {
  if (!isExchange(operation)) return;
  inSource(`${userEdits}; ${operation === 'update' ? 'git add . && git commit -qm User' : 'git add file-4'}`);
}

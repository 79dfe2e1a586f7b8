import { mkdirSync, mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execaSync } from 'execa';

export interface Stage {
  readonly directory: string;
  /** The user's own, which every sequence starts from. */
  readonly repository: string;
  /** The caller needs these, so that nothing lands among your own sandboxes and patches. */
  readonly env: Readonly<Record<string, string>>;
}

const firstFiles = String.raw`
git init -q -b main; mkdir src docs
save() { git add -A; git -c user.name=User -c user.email=user@example.com commit -qm "$1"; }
seq 10 >a.txt; seq 20 30 >src/b.txt; printf '*.log\nlib/\n.env\n' >.gitignore; save First
git branch older; seq 40 50 >'docs/c d.txt'; save Second`;

export function makeStage(): Stage {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), 'sandbay-lost-')));
  const repository = join(directory, 'project');
  mkdirSync(repository);
  const env = { HOME: directory, XDG_STATE_HOME: join(directory, 'state'), XDG_CACHE_HOME: join(directory, 'cache') };
  execaSync('sh', ['-ec', firstFiles], { cwd: repository, env });
  return { directory, repository, env };
}

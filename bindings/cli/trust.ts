import { createInterface } from 'node:readline';
import { isatty } from 'node:tty';
import {
  commandLine,
  escapeControls,
  type Grant,
  type ProjectFile,
  review,
  SandboxError,
} from '../../core/command-kit.ts';
import type { Arguments } from './arguments.ts';
import { tell } from './terminal.ts';

export const grantLines = (grants: readonly Grant[]): string[] =>
  grants.map(({ what, isNew }) => `  ${isNew ? '(new) ' : ''}${escapeControls(what)}`);

/** The end of input, and Ctrl-C, are a no. */
function agrees(question: string): Promise<boolean> {
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise((resolve) => {
    lines.on('close', () => resolve(false));
    lines.question(question, (answer) => {
      resolve(/^y(es)?$/i.test(answer.trim()));
      lines.close();
    });
  });
}

/** Throws unless the user has accepted the file as it is now, or does so when asked. */
export async function requireTrust(file: ProjectFile, args: Arguments, mayAsk: boolean): Promise<void> {
  const { standing, grants, accept } = await review(file);
  if (standing === 'trusted') return;
  const state = standing === 'changed' ? 'has changed since you trusted it' : 'is not trusted yet';
  const listing = [`${escapeControls(file.path)} ${state}. It would:`, ...grantLines(grants)].join('\n');
  const asks = mayAsk && isatty(0) && isatty(2);
  if (asks) {
    tell(listing);
    if (await agrees('Trust it? [y/N] ')) return accept();
  }
  const trust = commandLine(['sandbay', 'trust', ...args.all('repo').flatMap((repo) => ['--repo', repo])]);
  const remedy = `Nothing was run. Accept the file with \`${trust}\`, or pass over it with --no-config.`;
  throw new SandboxError('PermissionDenied', asks ? remedy : `${listing}\n${remedy}`);
}

import { fstatSync } from 'node:fs';
import { isRemoteUrl, locateProject } from '../../core/command-kit.ts';
import type { Arguments } from './arguments.ts';
import { suggest } from './providers.ts';
import { tell } from './terminal.ts';

/** `always` is for `run`. Otherwise it speaks only in a subfolder, where `git apply` skips files without a word. */
export async function tellHowToApply(args: Arguments, operands: readonly string[], always = false): Promise<void> {
  if (args.has('json')) return;
  const repo = args.value('repo');
  const where = repo === undefined || isRemoteUrl(repo) ? [] : ['--repo', repo];
  const line = suggest(args, 'apply', ...operands, ...where);
  const { subfolder } = await locateProject('.').catch(() => ({ subfolder: '' }));
  if (subfolder !== '') tell(`In this folder, \`git apply\` skips the files outside it. ${line} brings them all.`);
  // A pipe most likely leads to `git apply`.
  else if (always && !fstatSync(1).isFIFO()) tell(`To merge the work into your files, run ${line}.`);
}

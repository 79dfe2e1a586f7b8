import { fstatSync } from 'node:fs';
import { resolve } from 'node:path';
import { commandLine, locateProject } from '../../core/command-kit.ts';
import type { Arguments } from './arguments.ts';
import { placeFlags } from './providers.ts';
import { tell } from './terminal.ts';

/** In a subfolder, `git apply` skips the files outside it without a word. */
export async function tellHowToApply(args: Arguments, operands: readonly string[]): Promise<void> {
  const { top, subfolder } = await locateProject('.').catch(() => ({ top: '', subfolder: '' }));
  if (subfolder === '' || args.has('json')) return;
  const out = args.value('out');
  const apply = ['git', '-C', top, 'apply'];
  const diff = ['sandbay', 'diff', ...operands, ...(args.has('all') ? ['--all'] : []), ...placeFlags(args)];
  const line = out ? commandLine([...apply, resolve(out)]) : `${commandLine(diff)} | ${commandLine(apply)}`;
  tell(`In this folder, \`git apply\` skips the files outside it. To apply the whole patch, run \`${line}\`.`);
  if (out || !fstatSync(1).isFIFO()) return;
  const exclude = commandLine([`--exclude=${subfolder.replaceAll(/[\\*?[]/g, '\\$&')}/*`]);
  tell(`If the patch has just been applied here, add ${exclude} to that line.`);
}

import type { ListFilesToolInput } from '../../generated/types.ts';
import type { Call } from '../call.ts';
import { count, fitting } from '../output.ts';
import { shown } from '../paths.ts';
import { complaints } from './helper.ts';
import { findFiles } from './walk.ts';

export async function listFiles(call: Call, { path, glob }: ListFilesToolInput): Promise<string> {
  const { entries, stderr } = await findFiles(call, path, glob);
  const lines = fitting(entries.map((entry) => shown('/', `/${entry.path}`)));
  const rest = entries.length - lines.length;
  if (entries.length === 0) lines.push('[No files found.]');
  if (rest > 0) lines.push(`[${count(rest, 'more file')}. Narrow the list with path or glob.]`);
  return [...lines, ...complaints(stderr)].join('\n');
}

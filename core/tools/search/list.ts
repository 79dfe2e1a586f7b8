import type { ListFilesToolInput } from '../../support/generated/types.ts';
import type { Call } from '../call.ts';
import { count, fitting, room } from '../output.ts';
import { shown } from '../paths.ts';
import { complaints } from './helper.ts';
import { nothingFound, scopeOf } from './scope.ts';
import { findFiles } from './walk.ts';

export async function listFiles(call: Call, { path, glob }: ListFilesToolInput): Promise<string> {
  const { entries, stderr } = await findFiles(call, await scopeOf(call, path, glob));
  const lines = fitting(entries.slice(0, room.lines).map((entry) => shown('/', `/${entry.path}`)));
  const rest = entries.length - lines.length;
  if (entries.length === 0) lines.push(nothingFound('No files found.', glob));
  if (rest > 0) lines.push(`[${count(rest, 'more file')}. Narrow the list with path or glob.]`);
  return [...lines, ...complaints(stderr)].join('\n');
}

import { posix } from 'node:path';
import { limits } from '../../spec/limits.ts';
import { unwrap } from '../support/errors/result.ts';
import type { ChangesToolInput } from '../support/generated/types.ts';
import { isWithin } from '../support/paths.ts';
import { changedFiles, previewDiff } from '../workspace/changes.ts';
import type { Session } from '../workspace/layout.ts';
import type { Call } from './call.ts';
import { count, cutLine, fitting, room } from './output.ts';
import { locate } from './paths.ts';

const forList = { lines: 200, bytes: 10 * 1024 };

export async function changes(call: Call, session: Session, { path = '.' }: ChangesToolInput): Promise<string> {
  const { sandbox, signal } = call;
  const [located, directory] = await Promise.all([
    locate(call, path, path === '.'),
    unwrap(sandbox.realpath({ path: session.directory, signal })),
  ]);
  const within = isWithin(directory, located.path) ? '.' : posix.relative(directory, located.path);
  const start = within.startsWith('../')
    ? []
    : await unwrap(previewDiff(session, within, limits.toolOutputBytes, signal));
  if (start.length === 0) return '[No changes.]';
  const all = Buffer.from(start).toString().replace(/\n$/, '').split('\n');
  if (start.length < limits.toolOutputBytes && fitting(all).length === all.length) return all.join('\n');

  const files = (await unwrap(changedFiles(session, '.', { signal }))).filter((file) =>
    isWithin(`/${file.path}`, posix.resolve('/', within)),
  );
  const list = files.map((file) => `${file.status} ${file.path}`);
  return [
    ...fitting(
      all.map((line) => cutLine(line, 2000)),
      { lines: room.lines - forList.lines, bytes: room.bytes - forList.bytes },
    ),
    `[The diff is cut here. Ask for one path at a time. It has ${count(files.length, 'file')}:]`,
    ...fitting(list, forList),
  ].join('\n');
}

import { createHash } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { unwrap } from '../../support/errors/result.ts';
import { isRemoteUrl } from '../git/remote.ts';
import type { Session } from '../layout.ts';
import { gitOutput, type Repository } from '../sources/git.ts';
import { withLfs } from '../sources/lfs/client.ts';
import { placeOf, pointerStart, pointerText } from '../sources/lfs/pointers.ts';
import type { Outlet } from '../sources/origin.ts';
import { remoteFailure } from '../sources/remote/access.ts';
import { runStep } from '../step.ts';
import { valuesOf } from './attributes.ts';
import script from './lfs-content.sh.ts';
import { must } from './tree.ts';

const why = 'its files in Git LFS cannot be stored.';

/** The files that the index changes since `start` and that belong in Git LFS. */
async function changedInLfs(repository: Repository, start: string): Promise<Record<'mode' | 'id' | 'path', string>[]> {
  const raw = await must(repository, ['diff-index', '--cached', '-z', '--diff-filter=AMT', start], why);
  const files = [...raw.matchAll(/:\d+ (\d+) \w+ (\w+) \w\0([^\0]+)\0/g)]
    .map(([, mode = '', id = '', path = '']) => ({ mode, id, path }))
    .filter(({ mode }) => mode.startsWith('100'));
  const filters = await valuesOf(
    repository,
    'filter',
    files.map(({ path }) => path),
    'index',
  );
  return files.filter(({ path }) => filters.get(path) === 'lfs');
}

/** A pointer among the changes is of a file that the agent committed, or that was uncommitted when the session began. */
async function contentOf(session: Session, repository: Repository, id: string): Promise<Uint8Array | undefined> {
  const { signal } = repository;
  const blob = await buffer(gitOutput(repository, ['cat-file', 'blob', id], ''));
  const oid = new RegExp(`^${pointerStart}\noid sha256:([0-9a-f]{64})\n`).exec(blob.toString('latin1', 0, 200))?.[1];
  if (!oid) return blob.length > 0 ? blob : undefined;
  const path = await unwrap(runStep(session, { name: 'publish', script, args: [placeOf(oid)], signal }));
  return path ? unwrap(session.sandbox.readFile({ path, signal })) : undefined;
}

/** Puts the content of changed files that belong in Git LFS in `storage`, and their pointers in the index. */
export async function storeInLfs(
  repository: Repository,
  session: Session,
  start: string,
  storage: string,
): Promise<string[]> {
  const oids: string[] = [];
  for (const { mode, id, path } of await changedInLfs(repository, start)) {
    const content = await contentOf(session, repository, id);
    if (!content) continue;
    const oid = createHash('sha256').update(content).digest('hex');
    const file = join(storage, 'objects', placeOf(oid));
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, content);
    const text = pointerText({ oid, size: content.length });
    const pointer = await must(repository, ['hash-object', '-w', '--stdin'], why, text);
    await must(repository, ['update-index', '--cacheinfo', mode, pointer, path], why);
    oids.push(oid);
  }
  return oids;
}

export async function upload(
  { repository, remote }: Outlet,
  start: string,
  storage: string,
  oids: string[],
): Promise<void> {
  if (oids.length === 0) return;
  const url = isRemoteUrl(remote.url) ? remote.url : resolve(repository.path, remote.url);
  const client = { repository, commit: start, remote: { ...remote, url }, storage };
  const { exitCode, stderr } = await withLfs(client, [], (lfs) => lfs(['push', '--object-id', 'sandbay', ...oids]));
  if (exitCode !== 0) throw remoteFailure(remote, 'publish', `git-lfs did not upload the files in Git LFS. ${stderr}`);
}

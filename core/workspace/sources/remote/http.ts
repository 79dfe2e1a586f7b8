import fs from 'node:fs';
import { readdir, readFile, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import * as isomorphic from 'isomorphic-git';
import { messageOf } from '../../../support/errors/convert.ts';
import { attempt, unwrap } from '../../../support/errors/result.ts';
import { checkAborted, SandboxError } from '../../../support/errors/sandbox-error.ts';
import { authorization, type Remote } from '../../git/remote.ts';
import { lfsRefusal, pointerStart } from '../lfs/pointers.ts';
import { chooseNames, noNames, packedRefs } from '../names.ts';
import type { Supply } from '../origin.ts';
import { type Choices, startName } from '../shipment.ts';
import { remoteFailure } from './access.ts';
import { buildOnce } from './cache.ts';
import { asCloned, noSuchRef, type Refs, type Wanted } from './refs.ts';

// The library's own client cannot be aborted.
const client = ({ login }: Remote, signal: AbortSignal | undefined): isomorphic.HttpClient => ({
  async request({ url, method = 'GET', headers, body }) {
    const response = await fetch(url, {
      method,
      headers: { ...headers, ...(login && { authorization: authorization(login) }) },
      ...(body && { body: await buffer(body) }),
      ...(signal && { signal }),
    });
    return {
      url: response.url,
      statusCode: response.status,
      statusMessage: response.statusText,
      headers: Object.fromEntries(response.headers),
      ...(response.body && { body: response.body.values() }),
    };
  },
});

const failing =
  (remote: Remote, signal: AbortSignal | undefined) =>
  (error: unknown): never => {
    checkAborted(signal);
    const denied = error instanceof isomorphic.Errors.HttpError && [401, 403].includes(error.data.statusCode);
    throw remoteFailure(remote, 'fetch', messageOf((error instanceof Error && error.cause) || error), denied);
  };

/** One request, and no process. */
export async function listRefsOverHttp(remote: Remote, signal: AbortSignal | undefined): Promise<Refs> {
  const request = {
    http: client(remote, signal),
    url: remote.url,
    protocolVersion: 1,
    symrefs: true,
    peelTags: true,
  } as const;
  const refs = await isomorphic.listServerRefs(request).catch(failing(remote, signal));
  const ids = new Map(refs.map(({ ref, oid }) => [ref, oid]));
  for (const { ref, peeled } of refs) if (peeled) ids.set(`${ref}^{}`, peeled);
  return { ids, head: refs.find(({ ref }) => ref === 'HEAD')?.target };
}

async function findPointer(gitdir: string, oid: string): Promise<string> {
  const repository = { fs, gitdir, cache: {} };
  const files = await isomorphic.listFiles({ ...repository, ref: oid });
  const holding = async (paths: string[], text: string): Promise<string> => {
    for (const filepath of paths) {
      const { blob } = await isomorphic.readBlob({ ...repository, oid, filepath });
      if (Buffer.from(blob).includes(text)) return filepath;
    }
    return '';
  };
  const attributes = files.filter((path) => /(^|\/)\.gitattributes$/.test(path));
  return (await holding(attributes, 'filter=lfs')) && holding(files, pointerStart);
}

async function download(
  gitdir: string,
  remote: Remote,
  { name, id }: Wanted,
  signal: AbortSignal | undefined,
): Promise<void> {
  const repository = { fs, gitdir, cache: {} };
  await isomorphic.init({ ...repository, bare: true });
  await isomorphic.addRemote({ ...repository, remote: 'origin', url: remote.url });
  const range = { ref: name ?? 'HEAD', singleBranch: name !== undefined, tags: name === undefined };
  await isomorphic
    .fetch({ ...repository, http: client(remote, signal), remote: 'origin', ...range })
    .catch(failing(remote, signal));
  const { oid } = await isomorphic
    .expandOid({ ...repository, oid: id })
    .then((full) => isomorphic.readCommit({ ...repository, oid: full }))
    .catch(() => Promise.reject(noSuchRef(remote, id)));
  await writeFile(join(gitdir, 'commit'), oid);
}

const dayMs = 86_400_000;

/** For a caller without git. The server's pack of the commit is kept, and sent on as it is. */
export async function supplyWithoutGit(
  directory: string,
  remote: Remote,
  wanted: Wanted,
  refs: Refs,
  choices: Choices,
  signal: AbortSignal | undefined,
): Promise<Supply> {
  if (wanted.format !== 'sha1') {
    throw new SandboxError('Unsupported', `${remote.url} uses SHA-256, which only git can fetch. Install git.`);
  }
  const gitdir = join(directory, wanted.id);
  await buildOnce(gitdir, (aside) => download(aside, remote, wanted, signal));
  await utimes(gitdir, new Date(), new Date());
  // Each holds the whole history, so those out of use must go.
  for (const other of await readdir(directory)) {
    const used = await stat(join(directory, other)).catch(() => undefined);
    if (used && Date.now() - used.mtimeMs > dayMs) await rm(join(directory, other), { recursive: true, force: true });
  }
  const commit = await readFile(join(gitdir, 'commit'), 'utf8');
  async function* bundle(): AsyncGenerator<Uint8Array> {
    const packs = join(gitdir, 'objects/pack');
    const pack = (await readdir(packs)).find((file) => file.endsWith('.pack')) ?? '';
    yield Buffer.from(`# v2 git bundle\n${commit} HEAD\n\n`);
    yield* fs.createReadStream(join(packs, pack));
  }
  const { ref = 'HEAD', lfs = 'content' } = choices;
  const names = choices.refs === 'none' ? noNames : chooseNames(asCloned(refs), ref, new Map());
  // The pack holds no other branch's commits, and no tag's own object.
  const named = [...names.branches, ...names.tags]
    .filter(({ id, peeled }) => (peeled ?? id) === commit)
    .map(({ name }) => ({ name, id: commit }));
  return {
    commit,
    objectFormat: 'sha1',
    shallow: [],
    partial: false,
    config: new Map(),
    start: startName(commit, named, lfs),
    isPinned: names.isPinned,
    author: {},
    lfs,
    send: ({ sandbox }, _known, path) =>
      attempt(async () => {
        const pointer = lfs !== 'pointers' && (await findPointer(gitdir, commit));
        if (pointer) throw lfsRefusal(pointer, 'fetching them needs git and git-lfs on this machine.');
        await unwrap(sandbox.writeFile({ path: `${path}/packed-refs`, content: packedRefs(named), signal }));
        await unwrap(sandbox.writeFile({ path: `${path}/bundle`, content: bundle(), signal }));
        return { tips: [], originHead: named.find(({ name }) => name === names.originHead)?.name };
      }),
  };
}

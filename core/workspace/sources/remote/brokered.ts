import { randomUUID } from 'node:crypto';
import { unwrap } from '../../../support/errors/result.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { Sandbox } from '../../../support/generated/types.ts';
import { authorization, type Remote } from '../../git/remote.ts';

const fetchingPosts = ['git-upload-pack', 'info/lfs/objects/batch'];

/** Gives `work` git options that send a placeholder, which the sandbox's gateway swaps for the token meanwhile. */
export async function brokering<T>(
  sandbox: Sandbox,
  { url, login }: Remote,
  work: (settings: string[]) => Promise<T>,
): Promise<T> {
  if (!login) return work([]);
  if (!sandbox.capabilities.brokering) {
    const message = `Cannot fetch ${url} from inside sandbox ${sandbox.id}: it lacks the \`brokering\` capability, so the token would have to enter it. Leave \`fetch\` out, to fetch on the caller's side.`;
    throw new SandboxError('Unsupported', message, { details: { capability: 'brokering' } });
  }
  const { protocol, hostname, port, pathname } = new URL(url);
  const placeholder = `Basic ${Buffer.from(`sandbay:${randomUUID()}`).toString('base64')}`;
  const server = {
    host: hostname,
    port: Number(port) || (protocol === 'http:' ? 80 : 443),
    headers: [{ key: { exact: 'authorization' }, value: { exact: placeholder } }],
  };
  // Every process in the sandbox can see the placeholder, so it opens only the requests of a fetch.
  const base = pathname.replace(/\/?$/, '/');
  const matches = [
    { ...server, method: ['GET', 'HEAD'], path: { startsWith: base } },
    ...fetchingPosts.map((path) => ({ ...server, method: ['POST'], path: { exact: base + path } })),
  ];
  const swapFor = (headers: Record<string, string>) =>
    sandbox.addRequestTransformations({ transformations: matches.map((match) => ({ match, transform: { headers } })) });
  await unwrap(swapFor({ authorization: authorization(login) }));
  try {
    return await work(['-c', 'credential.helper=', '-c', `http.extraHeader=Authorization: ${placeholder}`]);
  } finally {
    // A rule without headers removes the one with its `match`.
    await unwrap(swapFor({}));
  }
}
